"""Show what you typed in transcripts, as goodcall reads it.

Needs neither setup nor the daemon, and stores nothing. Secrets are redacted.
Exits with 3 if some input was damaged, after naming each file and line.
"""

import argparse
from typing import TYPE_CHECKING

from goodcall.client.output import print_json, say, warn
from goodcall.client.parser import add_json_flag
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK
from goodcall.terminal import one_line

if TYPE_CHECKING:
    from goodcall.transcripts.tail import Damage
    from goodcall.turn import Turn

_JSON_FIELDS = ("file", "line", "session", "ts", "text", "id", "host", "via", "cwd")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a transcript, or a folder to search")
    parser.add_argument(
        "--context", action="store_true", help="also show what the agent had just said, and what was pasted"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from goodcall.privacy.redaction import redact_turn
    from goodcall.transcripts.read import read_turns

    status = EXIT_OK

    def report(damage: "Damage") -> None:
        nonlocal status
        status = EXIT_DAMAGED_INPUT
        warn(str(damage))

    previous = None
    for turn in map(redact_turn, read_turns(args.paths, report, text_only=not args.context)):
        if args.json:
            context = {"pastes": turn.pastes, "agent": {"words": turn.agent.words, "actions": turn.agent.actions}}
            print_json({field: getattr(turn, field) for field in _JSON_FIELDS} | (context if args.context else {}))
        else:
            _show(turn, previous, args.context)
        previous = turn
    if previous is None and status == EXIT_OK and not args.json:
        say("No human turns found.")
    return status


def _show(turn: "Turn", previous: "Turn | None", in_context: bool) -> None:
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
