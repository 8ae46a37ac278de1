"""Capture a turn that was missed.

  goodcall mark                    your last turn in this folder's latest session; in a terminal, you choose
  goodcall mark idempotent         the last turn that holds these words

It is kept at once, and can be edited or dropped until its session's review is finished.
"""

import argparse

from goodcall.client.folders import current_folder
from goodcall.client.parser import add_json_flag
from goodcall.client.review.plain import kept_line, say_what_is_awaited
from goodcall.console.output import report, say
from goodcall.console.prompts import choose, has_terminal
from goodcall.errors import GoodcallError
from goodcall.protocol.calls import call
from goodcall.protocol.sweep import MARK, TURNS_TO_MARK, MarkParams, TurnExcerpt, TurnsParams
from goodcall.terminal import one_line

_MOST_OFFERED = 9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="a phrase from the turn")
    parser.add_argument("--session", help="look in this session instead")
    parser.add_argument("--category", help="such as bug-catch; otherwise the nearest one")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    params = TurnsParams(current_folder(), args.session, " ".join(args.words))
    turns = call(TURNS_TO_MARK, params, timeout=None, on_event=say_what_is_awaited)
    if not turns:
        raise GoodcallError("no turn of yours in that session holds those words. Name another with --session")
    turn = _chosen(turns[:_MOST_OFFERED]) if len(turns) > 1 and has_terminal() and not args.json else turns[0]
    item = call(MARK, MarkParams(turn.id, args.category))
    return report(item, f"Marked “{one_line(turn.excerpt, 70)}”\n{kept_line(item)}", as_json=args.json)


def _chosen(turns: list[TurnExcerpt]) -> TurnExcerpt:
    numbered = {str(number): turn for number, turn in enumerate(turns, 1)}
    for number, turn in reversed(numbered.items()):
        say(f"  {number}. {one_line(turn.excerpt, 72)}")
    return numbered[choose("Which turn? [1]", list(numbered), default="1")]
