"""Keep, drop or edit what was found.

In a terminal, this opens the current folder's latest unreviewed session. Elsewhere it prints the list.
With flags, in any mix, it checks them all and then carries them out:

  goodcall review --keep 3f9a --drop 77c1 --finish
  goodcall review --edit 3f9a summary="Stopped a retry of a payment call" category=bug-catch

Ids and sessions may be cut short. Once a session's review is finished, only `goodcall forget` changes it.
"""

import argparse
import os

from goodcall.client.folders import current_folder
from goodcall.client.parser import add_json_flag
from goodcall.client.review.plain import STILL_READING, outcome, unified_list
from goodcall.console.output import report
from goodcall.console.prompts import has_terminal
from goodcall.errors import EXIT_OK, UsageError
from goodcall.protocol.calls import call
from goodcall.protocol.review import REVIEW, RepoAnswer, ReviewParams
from goodcall.terminal import one_line

_REPO_ANSWERS = ("plain", "anonymize", "skip", "leave")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", metavar="SESSION", help="the session to review")
    parser.add_argument("--top", type=int, metavar="N", help="review the best N items across sessions")
    parser.add_argument("--list", action="store_true", help="print the list, even in a terminal")
    for flag, help in (
        ("--keep", "keep an item; a swept one is written to the stores"),
        ("--drop", "drop an item for good; a captured one leaves both stores"),
        ("--promote", "make a candidate confirmed, and keep it"),
    ):
        parser.add_argument(flag, action="append", default=[], metavar="ID", help=help)
    parser.add_argument(
        "--edit",
        action="append",
        nargs="+",
        default=[],
        metavar=("ID", "FIELD=VALUE"),
        help="change summary, why_it_was_good, user_signal, agent_context or category, and keep",
    )
    parser.add_argument("--keep-confirmed", action="store_true", help="keep all confirmed items")
    parser.add_argument("--drop-candidates", action="store_true", help="drop all undecided candidates")
    parser.add_argument(
        "--repo",
        action="append",
        nargs=2,
        default=[],
        metavar=("NAME", "ANSWER"),
        help=f"for kept captures from a repo with no rule: {', '.join(_REPO_ANSWERS)}",
    )
    parser.add_argument(
        "--finish",
        action="store_true",
        help="close the review: live captures stay, other undecided items are discarded",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    edits = _edits(args)
    params = ReviewParams(
        folder=current_folder(),
        session=args.session,
        top=args.top,
        keep=args.keep,
        drop=args.drop,
        promote=args.promote,
        edit=edits,
        keep_confirmed=args.keep_confirmed,
        drop_candidates=args.drop_candidates,
        repos=_answers(args),
        finish=args.finish,
    )
    if args.top is not None and (args.top < 1 or args.session is not None):
        raise UsageError("--top takes a number from 1 up, and no session")
    is_acting = params.has_actions
    if not (is_acting or args.json or args.list) and has_terminal() and os.environ.get("TERM") != "dumb":
        from goodcall.client.review.screen import review_on_screen

        review_on_screen(args.session, args.top)
        return EXIT_OK
    reply = call(REVIEW, params, timeout=300)
    text = outcome(reply) if is_acting else unified_list(reply, across_sessions=bool(args.top))
    return report(reply, text if is_acting or reply.caught_up else f"{text}\n{STILL_READING}", as_json=args.json)


def _edits(args: argparse.Namespace) -> dict[str, dict[str, str]]:
    edits: dict[str, dict[str, str]] = {}
    for id, *assignments in args.edit:
        # The flag takes every word after it, so a session that follows it arrives here.
        if len(assignments) > 1 and "=" not in assignments[-1] and args.session is None:
            args.session = assignments.pop()
        if not assignments or not all("=" in assignment for assignment in assignments):
            raise UsageError(f'--edit needs FIELD=VALUE after the id, such as: --edit {one_line(id, 8)} summary="…"')
        for name, _, value in (assignment.partition("=") for assignment in assignments):
            edits.setdefault(id, {})["why_it_was_good" if name == "why" else name] = value
    return edits


def _answers(args: argparse.Namespace) -> dict[str, RepoAnswer]:
    if any(answer not in _REPO_ANSWERS for _, answer in args.repo):
        raise UsageError(f"--repo takes a name, and then one of: {', '.join(_REPO_ANSWERS)}")
    return dict(args.repo)
