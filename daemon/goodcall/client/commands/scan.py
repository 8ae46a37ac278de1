"""Show what would be captured from transcripts, as a dry run.

Needs neither setup nor the daemon, calls no model, and stores nothing. Your repo rules apply.
Exits with 3 if some input was damaged, after naming each file and line.
"""

import argparse
from collections import Counter
from typing import TYPE_CHECKING

from goodcall.client.transcript_input import DamageReport, add_paths_arguments, turn_fields
from goodcall.console.output import print_json, say, warn
from goodcall.terminal import counted, one_line

if TYPE_CHECKING:
    from goodcall.capture.dry_run import Finding

add_arguments = add_paths_arguments


def run(args: argparse.Namespace) -> int:
    from goodcall.capture.dry_run import dry_run
    from goodcall.config import load_config
    from goodcall.locations import locate
    from goodcall.privacy.places import Places
    from goodcall.store.known_places import protected_places
    from goodcall.store.ledger import Ledger
    from goodcall.transcripts.read import read_turns

    locations, damage = locate(), DamageReport()
    settings = load_config(locations).settings
    places = Places(protected_places(Ledger(locations.ledger)))
    verdicts: Counter[str] = Counter()
    for finding in dry_run(read_turns(args.paths, damage), settings, places, damage):
        assessment = finding.assessment
        verdicts[assessment.verdict] += 1
        if assessment.verdict not in ("capture", "review"):
            continue
        if args.json:
            judged = {"verdict": assessment.verdict, "category": assessment.category, "entry": finding.entry}
            print_json(turn_fields(finding.turn) | judged | {"score": round(assessment.score, 3)})
        else:
            _show(finding)
    if not args.json:
        say(f"{counted(verdicts.total(), 'turn')}: {verdicts['capture']} to capture, {verdicts['review']} to review.")
    if verdicts["unsupported"]:
        warn(f"not judged: {counted(verdicts['unsupported'], 'turn')} in a language that the built-in detector lacks")
    return damage.exit_status


def _show(finding: "Finding") -> None:
    turn, entry = finding.turn, finding.entry
    say(f"{finding.assessment.verdict} [{finding.assessment.category}] {turn.file}:{turn.line}")
    say(f"  you:   {one_line(turn.own_words, 300)}")
    if entry:
        say(f"  entry: {entry['summary']}\n  why:   {entry['why_it_was_good']}")
    say()
