"""Lists the repos in the user's transcripts, and lets them skip some before anything is indexed."""

import re
from collections import Counter, defaultdict

from goodcall.console.output import say
from goodcall.console.prompts import ask
from goodcall.locations import Locations
from goodcall.privacy.places import Place, Places
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.config_file import add_to_list, edit_config
from goodcall.store.known_places import protect_place
from goodcall.store.ledger import Ledger
from goodcall.terminal import counted, one_line
from goodcall.transcripts.read import peek_folders
from goodcall.transcripts.roots import Root

_NUMBERS = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?")


def offer_skips(locations: Locations, settings: Settings, roots: list[Root], *, interactive: bool) -> None:
    sessions, places = _survey(roots, settings)
    names = [name for name, _ in sessions.most_common()]
    if not names:
        return
    say("Your transcripts come from:")
    for number, name in enumerate(names, 1):
        say(f"  {number:3}. {one_line(locations.shorten(name))}  ({counted(sessions[name], 'session')})")
    if not interactive:
        say("To keep one out: goodcall repos skip NAME\n")
        return
    skipped = [names[number - 1] for number in _ask_numbers(len(names))]
    if skipped:
        rules = [locations.shorten(name) for name in skipped]
        edit_config(locations.shared_config, lambda document: add_to_list(document, "skip_repos", rules))
        ledger = Ledger(locations.ledger)
        for place in {place for name in skipped for place in places[name] if place.repos}:
            protect_place(ledger, place)
        say(f"Skipping {', '.join(map(one_line, rules))}.")
    say()


def _survey(roots: list[Root], settings: Settings) -> tuple[Counter[str], dict[str, set[Place]]]:
    finder = Places()
    sessions: Counter[str] = Counter()
    places: defaultdict[str, set[Place]] = defaultdict(set)
    folders = Counter(folder for root in roots for path in root.transcripts() for folder in peek_folders(path))
    # Those with a recorded remote go first, so that they name the folder for the hosts that record none.
    for cwd, remote in sorted(folders, key=lambda folder: folder[1] is None):
        place = finder.find(cwd, remote)
        if (name := place.repo or place.project) and not policy_for(place, settings).skipped:
            sessions[name] += folders[cwd, remote]
            places[name].add(place)
    return sessions, places


def _ask_numbers(highest: int) -> list[int]:
    while True:
        answer = ask("Skip any? A skipped repo is never indexed.\nNumbers such as 2 5-7, or Enter for none:")
        parts = [_NUMBERS.fullmatch(part) for part in answer.replace(",", " ").split()]
        ranges = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
        if len(ranges) == len(parts) and all(1 <= first <= last <= highest for first, last in ranges):
            return sorted({number for first, last in ranges for number in range(first, last + 1)})
        say(f"Please give numbers from 1 to {highest}.")
