"""Show what you typed in transcripts, as goodcall reads it.

Needs neither setup nor the daemon, and stores nothing. Secrets are redacted.
Exits with 3 if some input was damaged, after naming each file and line.
"""

import argparse
from typing import TYPE_CHECKING

from goodcall.client.transcript_input import DamageReport, add_paths_arguments, turn_fields
from goodcall.console.output import print_json, say
from goodcall.terminal import one_line

if TYPE_CHECKING:
    from goodcall.turn import Turn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_paths_arguments(parser)
    parser.add_argument(
        "--context", action="store_true", help="also show what the agent had just said, and what was pasted"
    )


def run(args: argparse.Namespace) -> int:
    from goodcall.privacy.redaction import redact_turn
    from goodcall.transcripts.read import read_turns

    damage, previous = DamageReport(), None
    for turn in map(redact_turn, read_turns(args.paths, damage, text_only=not args.context, parallel=True)):
        if args.json:
            context = {"pastes": turn.pastes, "agent": {"words": turn.agent.words, "actions": turn.agent.actions}}
            print_json(turn_fields(turn) | (context if args.context else {}))
        else:
            _show(turn, previous, args.context)
        previous = turn
    if previous is None and not damage.exit_status and not args.json:
        say("No human turns found.")
    return damage.exit_status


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
