"""One sitting at the review screen, from its opening to the last words."""

from goodcall.client.review.controls import Controls
from goodcall.client.review.display import Display
from goodcall.client.review.plain import NOTHING_WAITS, STILL_READING, unified_list
from goodcall.client.review.state import Review
from goodcall.console.output import say
from goodcall.protocol.review import ReviewParams
from goodcall.terminal import counted, one_line


def review_on_screen(scope: ReviewParams) -> None:
    review = Review(scope)
    if not review.items:
        say(unified_list(review.opening, review.scope) + ("" if review.caught_up else f" {STILL_READING}"))
        return
    controls = Controls(review)
    try:
        Display(controls).run()
    finally:
        review.send_held()
    review.list_sessions()
    say("\n".join([_farewell(review), *map(one_line, controls.finisher.notes)]))


def _farewell(review: Review) -> str:
    done = ", ".join(f"{count:,} {what}" for what, count in review.tally.items() if count)
    waiting = [summary.undecided for summary in review.sessions if summary.undecided]
    left = f"{counted(sum(waiting), 'item')} in {counted(len(waiting), 'session')} left to review."
    more = f" {review.held_back:,} more from your history will follow." if review.held_back else ""
    return (f"{done}. " if done else "") + (left + more if waiting else NOTHING_WAITS)
