"""What the user's repo rules say about a place."""

import os
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal

from goodcall.privacy.disk import promptly
from goodcall.privacy.places import LONGEST_PATH, Place, is_findable, on_disk
from goodcall.repo_names import is_folder_rule, is_url_rule, plain_path, rule_address, rule_name
from goodcall.settings import Settings

Rule = Literal["skip", "anonymize", "plain"]

_LINKS_TRUSTED_SECONDS = 2


@dataclass(frozen=True)
class Policy:
    rule: Rule | None = None
    offline: bool = False  # never sent to a model
    needs_review: bool = False  # never captured automatically

    @property
    def skipped(self) -> bool:
        return self.rule == "skip"

    @property
    def anonymized(self) -> bool:
        return self.rule != "plain"


def policy_for(place: Place, settings: Settings) -> Policy:
    if matches(settings.skip_repos, place):
        return Policy("skip", offline=True, needs_review=True)
    # With no folder, or no way to tell its repo, we cannot tell that a skip or offline rule does not apply.
    has_rules = bool(settings.skip_repos or settings.offline_repos)
    unplaced = (place.cwd is None and has_rules) or is_in_doubt(place, settings)
    rule: Rule | None = None
    if matches(settings.anonymize, place):
        rule = "anonymize"
    elif matches(settings.plain_repos, place, protective=False) and not _may_match(settings.anonymize, place):
        rule = "plain"
    return Policy(rule, offline=unplaced or matches(settings.offline_repos, place), needs_review=unplaced)


def is_in_doubt(place: Place, settings: Settings) -> bool:
    """Whether a skip or offline rule might name the place's repo, if only that could be read."""
    return _may_match([*settings.skip_repos, *settings.offline_repos], place)


def _may_match(rules: Sequence[str], place: Place) -> bool:
    return place.unreadable is not None and not all(map(is_folder_rule, rules))


def matches(rules: Sequence[str], place: Place, *, protective: bool = True) -> bool:
    """Whether any rule names the place.

    A protective rule is read widely: it follows every remote, so that it covers forks, it covers the checkouts inside
    its repo, and `code/payroll` also covers a folder of that name.
    """
    if not rules:
        return False
    addresses = [address.partition("/")[::2] for address in place.addresses[: None if protective else 1]]
    repos = [*place.repos, *(path for _, path in addresses)] if protective else place.repos[:1]
    if not (protective or place.repos):
        addresses = []
    folders = _folders_above(place)
    return any(
        _matches_folder(rule, folders)
        or (not is_folder_rule(rule) and (_matches_repo(rule, repos) or _matches_host(rule, addresses)))
        or (protective and _matches_folder_name(rule, folders))
        for rule in rules
    )


def _matches_repo(rule: str, repos: Sequence[str]) -> bool:
    name = rule_name(rule)
    address = rule_address(rule)
    if address and address[1] in ("", "*", "**"):  # a whole host, or else an owner with a dot in its name
        return any(fnmatchcase(repo.casefold(), name) for repo in repos)
    # A URL may point into the repository (…/tree/main), or at an owner or group above it.
    is_url = is_url_rule(rule)
    return any(
        _is_at_or_under(repo, pattern)
        or fnmatchcase(repo, f"*/{pattern}")
        or (is_url and pattern.startswith(f"{repo}/"))
        for pattern in {name, plain_path(name) if "/" in plain_path(name) or name.startswith("orgs/") else name}
        for repo in {spelling for repo in repos for spelling in (repo.casefold(), plain_path(repo))}
    )


def _matches_host(rule: str, addresses: Sequence[tuple[str, str]]) -> bool:
    if (wanted := rule_address(rule)) is None:
        return False
    return any(
        fnmatchcase(host, wanted[0]) and (not wanted[1] or _is_at_or_under(plain_path(path), wanted[1]))
        for host, path in addresses
    )


def _is_at_or_under(repo: str, pattern: str) -> bool:
    return fnmatchcase(repo, pattern) or repo.startswith(f"{pattern}/")


def _matches_folder_name(rule: str, folders: set[str]) -> bool:
    if is_folder_rule(rule) or is_url_rule(rule) or rule.startswith("*"):
        return False
    pattern = _folded(rule.strip().removesuffix("/**").rstrip("/"))
    return any(fnmatchcase(folder, f"*/{pattern}") for folder in folders)


def _matches_folder(rule: str, folders: set[str]) -> bool:
    if not (is_folder_rule(rule) or rule.startswith("*")):
        return False
    expanded = os.path.expanduser(rule).removesuffix("/**").rstrip("/") or "/"
    patterns = {expanded, _resolved(expanded)}
    return any(
        folder == pattern or fnmatchcase(folder, pattern) for pattern in map(_folded, patterns) for folder in folders
    )


def _folders_above(place: Place) -> set[str]:
    named = {folder[:LONGEST_PATH] for folder in (place.cwd, place.project) if folder}
    starts = map(PurePosixPath, named | set(map(_resolved, named)))
    return {_folded(str(folder)) for start in starts for folder in (start, *start.parents)}


def _resolved(folder: str) -> str:
    return _followed(folder, int(time.monotonic() / _LINKS_TRUSTED_SECONDS)) if is_findable(folder) else folder


@lru_cache(maxsize=512)
def _followed(folder: str, _period: int) -> str:
    try:
        return promptly(("links", folder), lambda: os.path.realpath(on_disk(folder))).decode(errors="replace")
    except TimeoutError:
        return folder


def _folded(folder: str) -> str:
    """Folds case and accents' forms: macOS may use two code points where the keyboard gives one."""
    return unicodedata.normalize("NFC", folder).casefold()
