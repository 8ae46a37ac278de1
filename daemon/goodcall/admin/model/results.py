"""Shows the background model's work: its cost beforehand, its progress, and what it found."""

import contextlib
import shutil
import textwrap
from collections.abc import Callable, Iterator

from goodcall.console.output import say
from goodcall.console.status_line import status_line
from goodcall.protocol.calls import call
from goodcall.protocol.judging import JudgingSummary
from goodcall.protocol.model import MODEL_HISTORY, HistoryParams, Spending, WordEvent
from goodcall.terminal import counted, one_line

_BAR = 24
_WIDEST = 100


def describe_plan(plan: Spending, noun: str) -> str:
    """Says what the daemon's dry run would send, and what that would cost."""
    estimate = plan.estimate
    lines = [f"{counted(plan.turns, noun)} to send: {estimate}." if plan.turns else f"No {noun}s to send."]
    if not estimate.fits:
        lines.append("What does not fit today's budget is sent on the following days.")
    if plan.withheld:
        lines.append(
            f"{counted(plan.withheld, noun)} withheld: offline_repos, or an agent that `goodcall model hosts` omits."
        )
    return "\n".join(lines)


def judge_history(*, days: int | None, limit: int) -> None:
    """Sends the likeliest turns of history. The daemon goes on with them if the user does not stay."""
    params = HistoryParams(send=True, days=days, limit=limit, wait=True)
    try:
        with progress_line() as on_event:
            result = call(MODEL_HISTORY, params, timeout=None, on_event=on_event)
    except KeyboardInterrupt:
        say("\nIt goes on in the background, for `goodcall review`. To stop it: goodcall model history --cancel")
        raise
    if result.found and result.found.judged:
        _show_found(result.found)
    if result.stuck:
        say(f"{'The rest' if result.found and result.found.judged else 'The work'} stays queued: {result.stuck}")


@contextlib.contextmanager
def progress_line() -> Iterator[Callable[[WordEvent], None]]:
    """One line on a terminal, which each event replaces."""

    def on_event(event: WordEvent) -> None:
        done, total = event.progress.done, event.progress.total
        draw(f"Asking the model [{'#' * (_BAR * done // max(total, 1)):.<{_BAR}}] {done:,} of {total:,} done")

    with status_line() as draw:
        yield on_event


def _show_found(found: JudgingSummary) -> None:
    calls = found.stored + found.suggested
    say(f"The model read {counted(found.judged, 'turn')} and found {counted(calls, 'good call')}.")
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    for entry in found.best:
        say(f"\n📌 {one_line(entry.title)}")
        for text in (entry.summary, f"Why: {entry.why_it_was_good}"):
            say(textwrap.fill(one_line(text), width, initial_indent="   ", subsequent_indent="   "))
        say(f"   {' · '.join(filter(None, (entry.category, entry.date, one_line(entry.repo or ''), entry.id[:8])))}")
    if found.best:
        say()
    say_where(found)


def say_where(found: JudgingSummary) -> None:
    if found.stored:
        say(f"In your shareable store: {counted(found.stored, 'entry', 'entries')}. Read them with: goodcall log")
    waiting = [counted(found.suggested, "good call")] * bool(found.suggested)
    waiting += [counted(found.candidates, "candidate")] * bool(found.candidates)
    if waiting:
        say(f"Waiting for you, and private until kept: {' and '.join(waiting)}.")
        say(f"See them, best first, with: goodcall review --top {found.suggested or found.candidates}")
