"""`goodcall relay AGENT word`: the agent itself judges and words what is waiting."""

import argparse

from goodcall.client.parser import whole_number
from goodcall.console.output import say
from goodcall.errors import EXIT_OK
from goodcall.protocol.calls import call
from goodcall.protocol.judging import JUDGE_WAITING, TOKENS_A_TURN, JudgeParams
from goodcall.terminal import counted

_USUAL_LIMIT = 40


def word_waiting(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="goodcall relay AGENT word", description="Judge and word what is waiting.")
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument(
        "--limit", type=whole_number(1), default=_USUAL_LIMIT, metavar="N", help="the best N turns (%(default)s)"
    )
    amount.add_argument("--all", action="store_true", help="every turn that waits")
    args = parser.parse_args(arguments)
    left = call(JUDGE_WAITING, JudgeParams(None if args.all else args.limit))
    say(f"Done: {counted(left.judged, 'turn')} judged." if left.judged else "Done: there was nothing to judge.")
    if left.waiting:
        tokens = left.waiting * TOKENS_A_TURN
        say(f"Still waiting, and less likely: {counted(left.waiting, 'turn')}, about {tokens:,} tokens in all.")
    if left.with_others:
        say(f"Out with another agent or model: {left.with_others:,}. If abandoned, they return within ten minutes.")
    if left.withheld:
        say(f"Not shown to this agent (an offline repo, or another host or provider): {left.withheld:,}.")
    if not left.caught_up:
        say("goodcall is still reading transcripts, so there may be more soon.")
    return EXIT_OK
