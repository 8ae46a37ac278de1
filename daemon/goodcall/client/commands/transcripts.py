"""Reading transcripts directly, with neither setup nor the daemon."""

import argparse
from collections import Counter
from typing import TYPE_CHECKING

from goodcall.client.parser import add_json_flag, command
from goodcall.client.transcript_input import DamageReport
from goodcall.console.output import print_json, say, warn
from goodcall.terminal import counted, one_line

if TYPE_CHECKING:
    from goodcall.capture.dry_run import ScannedTurn
    from goodcall.turn import Turn

_JSON_FIELDS = ("file", "line", "session", "ts", "text", "id", "host", "via", "cwd")


def _add_paths_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a transcript, or a folder to search")
    add_json_flag(parser)


def _turn_fields(turn: "Turn") -> dict[str, object]:
    return {field: getattr(turn, field) for field in _JSON_FIELDS}


def _turns_arguments(parser: argparse.ArgumentParser) -> None:
    _add_paths_arguments(parser)
    parser.add_argument(
        "--context", action="store_true", help="also show what the agent had just said, and what was pasted"
    )


@command("turns", _turns_arguments)
def turns_command(args: argparse.Namespace) -> int:
    """Show what you typed in transcripts, as goodcall reads it.

    Needs neither setup nor the daemon, and stores nothing. Secrets are redacted.
    Exits with 3 if some input was damaged, after naming each file and line.
    """
    from goodcall.privacy.redaction import redact_turn
    from goodcall.transcripts.read import read_turns

    damage, previous = DamageReport(), None
    for turn in read_turns(args.paths, damage, text_only=not args.context, parallel=True, each=redact_turn):
        if args.json:
            context = {"pastes": turn.pastes, "agent": {"words": turn.agent.words, "actions": turn.agent.actions}}
            print_json(_turn_fields(turn) | (context if args.context else {}))
        else:
            _show_turn(turn, previous, args.context)
        previous = turn
    if previous is None and not damage.exit_status and not args.json:
        say("No human turns found.")
    return damage.exit_status


def _show_turn(turn: "Turn", previous: "Turn | None", in_context: bool) -> None:
    if previous is None or previous.file != turn.file:
        say(f"{turn.file} ({turn.host})\n")
    say(f"  line {turn.line}, {turn.date} {turn.ts[11:16]} UTC")
    text = turn.text
    if in_context:
        if turn.agent.words or turn.agent.actions:
            say(f"  after: {one_line(' '.join(turn.agent.words.split()[-20:]) or turn.agent.actions[-1])}")
        for start, end in reversed(turn.pastes):
            text = f"{text[:start]}[pasted: {one_line(text[start:end], 50)}]{text[end:]}"
    say("".join(f"    {line}\n" for line in text.split("\n")))


@command("scan", _add_paths_arguments)
def scan_command(args: argparse.Namespace) -> int:
    """Show what would be captured from transcripts, as a dry run.

    Needs neither setup nor the daemon, calls no model, and stores nothing. Your repo rules apply.
    Exits with 3 if some input was damaged, after naming each file and line.
    """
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
    for scanned in dry_run(read_turns(args.paths, damage), settings, places, damage):
        assessment = scanned.assessment
        verdicts[assessment.verdict] += 1
        if assessment.verdict not in ("capture", "review"):
            continue
        if args.json:
            judged = {"verdict": assessment.verdict, "category": assessment.category, "entry": scanned.entry}
            print_json(_turn_fields(scanned.turn) | judged | {"score": round(assessment.score, 3)})
        else:
            _show_scanned(scanned)
    if not args.json:
        say(f"{counted(verdicts.total(), 'turn')}: {verdicts['capture']} to capture, {verdicts['review']} to review.")
    if verdicts["unsupported"]:
        warn(f"not judged: {counted(verdicts['unsupported'], 'turn')} in a language that the built-in detector lacks")
    return damage.exit_status


def _show_scanned(scanned: "ScannedTurn") -> None:
    turn, entry = scanned.turn, scanned.entry
    say(f"{scanned.assessment.verdict} [{scanned.assessment.category}] {turn.file}:{turn.line}")
    say(f"  you:   {one_line(turn.own_words, 300)}")
    if entry:
        say(f"  entry: {entry['summary']}\n  why:   {entry['why_it_was_good']}")
    say()
