"""The repos that have been seen, and changes to their rules."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec

from goodcall.config import read_table
from goodcall.errors import UsageError
from goodcall.locations import Locations
from goodcall.moments.entries import place_from_line
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import matches, policy_for
from goodcall.protocol.repos import Repo, Setting
from goodcall.repo_names import check_rule, is_folder_rule, rule_address, rule_name
from goodcall.settings import RULE_KEYS, Settings
from goodcall.store.known_places import protected_places
from goodcall.terminal import one_line

_KEYS = dict(zip(("skip", "anonymize", "plain", "offline"), RULE_KEYS, strict=True))


def name_of(space: Workspace, place: Place) -> str | None:
    """Returns the place's repo or folder, as a rule would name it."""
    return place.repo or (space.locations.shorten(place.project) if place.project else None)


def without_a_rule(space: Workspace, moments: Iterable[Moment]) -> dict[str, list[Moment]]:
    """The captures that are anonymized only by default, by repo."""
    settings = space.config.current()
    found: dict[str, list[Moment]] = {}
    for moment in moments:
        name = name_of(space, moment.place)
        is_unruled = policy_for(moment.place, settings).rule is None and moment.id not in space.decisions.plain
        # A rule for the home folder would cover every repo under it.
        is_too_wide = name is None or space.locations.home.is_relative_to(name)
        if name and not is_too_wide and moment.is_captured and is_unruled:
            found.setdefault(name, []).append(moment)
    return found


def list_repos(space: Workspace) -> list[Repo]:
    """Those in the index or the sidecar, and then whatever else the rules name."""
    settings, entries = space.config.current(), _entries_by_place(space)
    sessions = space.sessions.by_place()
    named: dict[str, list[Place]] = {}
    for place in dict.fromkeys([*sessions, *protected_places(space.ledger), *entries]):
        if name := name_of(space, place):
            named.setdefault(name, []).append(place)
    repos = []
    for name, places in named.items():
        policy, seen = policy_for(places[0], settings), set().union(*(sessions.get(place, ()) for place in places))
        repos.append(Repo(name, policy.rule, policy.offline, len(seen), sum(entries[place] for place in places)))
    listed = set(map(_identity, named))
    rules = dict.fromkeys(rule for key in RULE_KEYS for rule in getattr(settings, key))
    repos += [describe_rule(rule, settings) for rule in rules if _identity(rule) not in listed]
    return sorted(repos, key=lambda repo: (-repo.sessions, repo.name))


def describe_rule(rule: str, settings: Settings) -> Repo:
    """What holds for the repo or folder that `rule` names, given all the rules."""
    folder = os.path.expanduser(rule) if is_folder_rule(rule) else ""
    repos = () if folder else (rule_name(rule),)
    address = None if folder else rule_address(rule)
    policy = policy_for(Place(folder, folder, folder, repos, ("/".join(address),) if address else ()), settings)
    return Repo(rule, policy.rule, policy.offline, 0, 0)


def known_places(space: Workspace) -> set[Place]:
    """Every place that a rule could be meant for, the skipped ones included."""
    return {*space.turns.places(), *space.places.seen()}


def count_entries(space: Workspace, rule: str) -> int:
    return sum(count for place, count in _entries_by_place(space).items() if matches([rule], place))


def full_name(name: str, known: Sequence[str]) -> str:
    """A rule from what the user typed, which may be just the last part of a known name."""
    try:
        return check_rule(name)
    except ValueError as error:
        found = [full for full in known if full.rpartition("/")[2].casefold() == name.casefold()]
        if len(found) == 1:
            return found[0]
        reason = f"could be {' or '.join(found)}" if found else error
        raise UsageError(f"“{one_line(name, 80)}” {reason}") from None


def set_rule(locations: Locations, setting: Setting, names: Sequence[str]) -> None:
    """Saves a rule for each name. Skip, anonymize and plain replace one another; offline goes with any of them."""
    import tomlkit  # only here, so that an idle daemon does not carry it

    from goodcall.store.config_file import add_to_list, edit_config

    wanted = _KEYS.get(setting)
    replaced = {"unset": RULE_KEYS, "offline": ()}.get(setting, [key for key in RULE_KEYS[:3] if key != wanted])
    identities = set(map(_identity, names))

    def remove(document: tomlkit.TOMLDocument) -> None:
        for listed in (document.get(key, []) for key in replaced):
            for rule in [rule for rule in listed if _identity(str(rule)) in identities]:
                listed.remove(rule)

    def replace(document: tomlkit.TOMLDocument) -> None:
        remove(document)
        if wanted:
            add_to_list(document, wanted, list(dict.fromkeys(names)))

    edit_config(locations.shared_config, replace)
    if any(key in read_table(locations.local_config) for key in replaced):
        edit_config(locations.local_config, remove)


def _identity(rule: str) -> str:
    if is_folder_rule(rule):
        return os.path.expanduser(rule).rstrip("/").casefold()
    address = rule_address(rule)
    return f"{address[0]}/*" if address and address[1] in ("", "*", "**") else rule_name(rule)


def _entries_by_place(space: Workspace) -> Counter[Place]:
    counts: Counter[Place] = Counter()
    for id, line in space.stores.sidecar.entries().items():
        try:
            # The index may since have learnt which repository a deleted worktree belonged to.
            indexed = None if line.get("repo") else space.turns.get(id)
            counts[indexed.place if indexed else place_from_line(line)] += 1
        except msgspec.ValidationError:
            continue
    return counts
