"""The review screen: what each key does."""

import contextlib
from collections.abc import Callable
from functools import partial

from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.review.dialogs import Dialogs
from goodcall.client.review.display import Display
from goodcall.client.review.finishing import Finisher
from goodcall.client.review.form import Form
from goodcall.client.review.keys import help_page, hints_for
from goodcall.client.review.layout import Overlay
from goodcall.client.review.plain import NOTHING_WAITS, STILL_READING, unified_list
from goodcall.client.review.state import Review
from goodcall.console.output import say
from goodcall.errors import GoodcallError
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonError
from goodcall.protocol.model import WORD, WordParams
from goodcall.protocol.review import Item, Reviewed, ReviewParams
from goodcall.terminal import counted, one_line

_NOT_WORDED = {
    "no_reason": "The model found no reason in your words. Press e to word it yourself.",
    "refused": "The gates refused the model's wording. Press e to word it yourself.",
    "not_sent": "This turn is not sent to a model: see offline_repos and `goodcall model hosts`.",
    "unchanged": "Its wording is yours, so the model leaves it alone.",
}


def review_on_screen(session: str | None, top: int | None) -> None:
    review = Review(session, top)
    if not review.items:
        say(unified_list(review.reply) + ("" if review.caught_up else f" {STILL_READING}"))
        return
    display = Display()
    screen = Screen(review, Dialogs(display, review))
    try:
        with display.taken_over(), contextlib.suppress(EOFError):
            screen.run()
    finally:
        review.send_held()
    review.list_sessions()
    say("\n".join([_farewell(review), *map(one_line, screen.finisher.notes)]))


def _farewell(review: Review) -> str:
    done = ", ".join(f"{count} {what}" for what, count in review.tally.items() if count)
    waiting = [summary.undecided for summary in review.sessions if summary.undecided]
    left = f"{counted(sum(waiting), 'item')} in {counted(len(waiting), 'session')} left to review."
    more = f" {review.held_back:,} more from your history will follow." if review.held_back else ""
    return (f"{done}. " if done else "") + (left + more if waiting else NOTHING_WAITS)


class Screen:
    def __init__(self, review: Review, dialogs: Dialogs) -> None:
        self._review, self._dialogs = review, dialogs
        self.finisher = Finisher(review, dialogs)
        self._is_over = False
        self._on_review: dict[str, Callable[[], str | None]] = {
            **dict.fromkeys(("down", "j"), partial(review.move, 1)),
            **dict.fromkeys(("up", "k"), partial(review.move, -1)),
            **dict.fromkeys(("right", "l"), partial(review.turn_page, 1)),
            **dict.fromkeys(("left", "h"), partial(review.turn_page, -1)),
            "page-down": partial(review.move, 10),
            "page-up": partial(review.move, -10),
            "a": self._keep_confirmed,
            "x": self._drop_candidates,
            "u": self._undo,
            "f": self._finish,
            " ": dialogs.read,
            "?": partial(dialogs.read, help_page()),
        }
        self._on_item: dict[str, Callable[[Item], str | None]] = {
            **dict.fromkeys(("enter", "y"), self._keep),
            "d": self._drop,
            "e": self._edit,
            "p": self._promote,
            "c": self._recategorize,
            "w": self._word,
        }

    def run(self) -> None:
        review, message = self._review, self._greeting()
        while not self._is_over:
            try:
                hints = hints_for(review, self._dialogs.display.size[0])
                key = self._dialogs.poll(Overlay(message, hints))
                if key and key.name in ("q", "\x04"):
                    return
                if key:
                    message = Text(self._press(key.name) or "", "green")
            except GoodcallError as error:
                message = Text(one_line(f"Not done: {error}"), "bold red")
                self._dialogs.display.discard_typed_ahead()  # those keys were meant for the next item

    def _greeting(self) -> Text:
        if not self._review.caught_up:
            return Text(STILL_READING, "dim")
        is_long = len(self._review.sessions) > 10 and not self._review.top
        return Text("Short of time? `goodcall review --top 10` shows only the best." if is_long else "", "dim")

    def _press(self, name: str) -> str | None:
        if name in self._on_review:
            return self._on_review[name]()
        item = self._review.selected
        return self._on_item[name](item) if item and name in self._on_item else None

    def _keep(self, item: Item) -> str:
        return self._said_kept(self._review.decide(ReviewParams(keep=(item.id,))))

    def _promote(self, item: Item) -> str | None:
        if item.state != "candidate":
            return "It is confirmed already. Press c to change its category."
        if item.promotes_to is None:
            return self._recategorize(item)
        return self._said_kept(self._review.decide(ReviewParams(promote=(item.id,))), f" as {item.promotes_to}")

    def _recategorize(self, item: Item) -> str | None:
        choices = [(str(number), category) for number, category in enumerate(CATEGORY_COLOURS, 1)]
        if (key := self._dialogs.ask("Keep it as which category?", choices)) is None:
            return None
        category = dict(choices)[key]
        return self._said_kept(
            self._review.decide(ReviewParams(edit={item.id: {"category": category}})), f" as {category}"
        )

    def _edit(self, item: Item) -> str | None:
        form = Form(item)
        advice = "In other words than you used" + (", and with no names." if item.anonymized else ".")
        overlay = Overlay(
            Text(advice, "dim"), [("enter", "save and keep"), ("tab", "next field"), ("esc", "cancel")], form
        )
        while (key := self._dialogs.key(overlay)).name != "escape":
            if not form.press(key):
                continue
            try:
                return self._said_kept(self._review.decide(ReviewParams(edit={item.id: form.changes})))
            except GoodcallError as error:  # what was typed stays, to be mended or sent again
                details = error.details if isinstance(error, DaemonError) and isinstance(error.details, dict) else {}
                form.focus(details.get("field"))
                overlay.message = Text(one_line(details.get("reason") or str(error)), "bold red")
        return None

    def _word(self, item: Item) -> str:
        self._review.send_held()
        self._dialogs.show(Overlay(Text("Asking your model…", "bold yellow"), [("ctrl-c", "stop waiting")]))
        try:
            reply = call(WORD, WordParams((item.id,)), timeout=None)
        except KeyboardInterrupt:
            return "The model will word it in the background."
        self._dialogs.display.discard_typed_ahead()
        self._review.act()
        outcome = reply.results[0].outcome if reply.results else "waiting"
        if outcome == "waiting":
            return one_line(f"It waits for the model: {reply.stuck or 'see goodcall status'}")
        return _NOT_WORDED.get(outcome, "Worded by your model.")

    def _keep_confirmed(self) -> str:
        reply = self._review.decide(ReviewParams(keep_confirmed=True))
        return self._said_kept(reply) if reply.kept else "No confirmed item is undecided."

    def _drop(self, item: Item) -> str:
        self._review.drop([item.id])
        return "Dropped." + self._next_step()

    def _drop_candidates(self) -> str:
        ids = [item.id for item in self._review.items if item.state == "candidate" and not item.kept]
        if not ids:
            return "No candidate is undecided."
        self._review.drop(ids)
        return f"Dropped {counted(len(ids), 'candidate')}." + self._next_step()

    def _undo(self) -> str:
        if not self._review.can_undo:
            return "Only the last drop can be undone, for a few seconds. `goodcall mark` brings back a turn."
        self._review.undo()
        return "Restored."

    def _finish(self) -> str | None:
        said = self.finisher.finish()
        self._is_over = said is not None and not self._review.open_next()
        return said

    def _said_kept(self, reply: Reviewed, how: str = "") -> str:
        kept = reply.kept
        unworded = sum(item.summary is None for item in kept)
        if len(kept) == 1:
            return f"Kept{how}{', privately until it is worded' if unworded else ''}." + self._next_step()
        return f"Kept {len(kept)}{f', {unworded} privately until worded' if unworded else ''}." + self._next_step()

    def _next_step(self) -> str:
        selected = self._review.selected
        return " All decided: press f to finish." if selected is None or selected.kept else ""
