"""Deciding on what was found."""

import argparse
import os
from datetime import UTC, datetime, time, timedelta

from goodcall import clock
from goodcall.client.evidence_query import add_date_arguments, chosen_days, report_damage
from goodcall.client.folders import current_folder
from goodcall.client.parser import add_json_flag, command, whole_number
from goodcall.client.review.plain import (
    NOTHING_FOUND,
    NOTHING_WAITS,
    STILL_READING,
    kept_line,
    queue_lines,
    say_what_is_awaited,
    unified_list,
    what_was_done,
)
from goodcall.console.output import print_json, report, say, warn
from goodcall.console.prompts import choose, has_terminal
from goodcall.errors import EXIT_OK, GoodcallError, UsageError
from goodcall.protocol.calls import call
from goodcall.protocol.connection import speaks_for_an_agent
from goodcall.protocol.method import Params
from goodcall.protocol.review import QUEUE, REVIEW, REVIEW_SESSIONS, FolderParams, Period, RepoAnswer, ReviewParams
from goodcall.protocol.sweep import MARK, SWEEP, TURNS_TO_MARK, MarkParams, SweepParams, TurnExcerpt, TurnsParams
from goodcall.terminal import counted, one_line

_REPO_ANSWERS = ("plain", "anonymize", "skip", "leave")
_MOST_OFFERED = 9


def _review_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", metavar="SESSION", help="the session to review")
    _add_period_arguments(parser)
    parser.add_argument("--top", type=whole_number(1), metavar="N", help="review the best N items across sessions")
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
    parser.add_argument("--keep-best", type=whole_number(1), metavar="N", help="keep the best N confirmed items")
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


def _add_period_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a period, across sessions and with the best first")
    whole = group.add_mutually_exclusive_group()
    whole.add_argument("--day", dest="days", action="store_const", const=1, help="the last 24 hours")
    whole.add_argument("--week", dest="days", action="store_const", const=7, help="the last 7 days")
    whole.add_argument("--new", action="store_true", help="what was found since you last finished a review")
    whole.add_argument("--all", action="store_true", help="all that waits")
    add_date_arguments(group)


@command("review", _review_arguments)
def review_command(args: argparse.Namespace) -> int:
    """Keep, drop or edit what was found.

    In a terminal, this opens the current folder's latest unreviewed session, or all that waits if that is more
    than three sessions. Elsewhere it prints the list.

      goodcall review --week                           across sessions, best first; also --day, --new and --all
      goodcall review --all --keep-best 20 --finish    a backlog in one step

    With flags, in any mix, it checks them all and then carries them out:

      goodcall review --keep 3f9a --drop 77c1 --finish
      goodcall review --edit 3f9a summary="Stopped a retry of a payment call" category=bug-catch

    Ids and sessions may be cut short. Once a session's review is finished, only `goodcall forget` changes it.
    """
    edits = _edits(args)
    params = ReviewParams(
        folder=current_folder(),
        session=args.session,
        top=args.top,
        period=_period(args),
        keep_best=args.keep_best,
        keep=args.keep,
        drop=args.drop,
        promote=args.promote,
        edit=edits,
        keep_confirmed=args.keep_confirmed,
        drop_candidates=args.drop_candidates,
        repos=_answers(args),
        finish=args.finish,
    )
    if args.top and args.session is not None:
        raise UsageError("--top goes across sessions, so give either it or a session")
    is_acting = params.has_actions
    if not (is_acting or args.json or args.list) and has_terminal() and os.environ.get("TERM") != "dumb":
        from goodcall.client.review.sitting import review_on_screen

        review_on_screen(params)
        return EXIT_OK
    reply = call(REVIEW, params, timeout=300)
    if args.json or is_acting:
        return report(reply, what_was_done(reply), as_json=args.json)
    say(unified_list(reply, params))
    if reply.items and not (params.session or params.is_across_sessions or speaks_for_an_agent()):
        _name_other_sessions(reply.session)
    if not reply.caught_up:
        say(STILL_READING)
    return EXIT_OK


def _name_other_sessions(shown: str | None) -> None:
    sessions = call(REVIEW_SESSIONS, FolderParams()).sessions
    if others := [summary.undecided for summary in sessions if summary.undecided and summary.id != shown]:
        waiting = (
            f"{counted(sum(others), 'more item waits', 'more items wait')} in {counted(len(others), 'other session')}"
        )
        say(f"\n{waiting}. See: goodcall review --all")


def _period(args: argparse.Namespace) -> Period | None:
    first, last = chosen_days(args)
    if args.days and first:
        raise UsageError("give either --day or --week, or a date to start from")
    since = datetime.combine(first, time.min, UTC) if first else None
    until = datetime.combine(last, time.max, UTC) if last else None
    period = Period(clock.now() - timedelta(days=args.days) if args.days else since, until, args.new)
    return period if args.all or period != Period() else None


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


@command("queue", add_json_flag)
def queue_command(args: argparse.Namespace) -> int:
    """List what awaits review."""
    if args.json:
        for item in call(QUEUE, Params()):
            print_json(item)
        return EXIT_OK
    overview, items = call(REVIEW_SESSIONS, FolderParams()), call(QUEUE, Params())
    say("\n".join(queue_lines(items)) or NOTHING_WAITS)
    if overview.held_back:
        say(f"{overview.held_back:,} more from your history will be offered as you review these.")
    if not overview.caught_up:
        say(STILL_READING)
    return EXIT_OK


def _sweep_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", metavar="SESSION", help="a session's id, or its start")
    add_json_flag(parser)


@command("sweep", _sweep_arguments)
def sweep_command(args: argparse.Namespace) -> int:
    """End a session, and look again at the whole conversation.

    Takes the current folder's latest session unless one is named. What it finds waits for `goodcall review`.
    """
    params = SweepParams(current_folder(), args.session)
    reply = call(SWEEP, params, timeout=None, on_event=say_what_is_awaited)
    listed = f"{unified_list(reply)}\n\nTo decide: goodcall review {one_line(reply.session or '')}"
    report(reply, listed if reply.items else NOTHING_FOUND, as_json=args.json)
    if reply.stuck:
        warn(f"the model has not looked yet: {reply.stuck}")
    if reply.unsupported_turns:
        warn(f"the built-in screen cannot judge the language of {counted(reply.unsupported_turns, 'turn')}")
    return report_damage(reply.damage)


def _mark_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="a phrase from the turn")
    parser.add_argument("--session", help="look in this session instead")
    parser.add_argument("--category", help="such as bug-catch; otherwise the nearest one")
    add_json_flag(parser)


@command("mark", _mark_arguments)
def mark_command(args: argparse.Namespace) -> int:
    """Capture a turn that was missed.

      goodcall mark                    your last turn in this folder's latest session; in a terminal, you choose
      goodcall mark idempotent         the last turn that holds these words

    It is kept at once, and can be edited or dropped until its session's review is finished.
    """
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
