"""The review screen: what each key does."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from functools import partial

from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.review.finishing import Finisher
from goodcall.client.review.form import LABELS, Form
from goodcall.client.review.keys import help_page, hints_for
from goodcall.client.review.layout import Overlay, ReadingPane
from goodcall.client.review.plain import STILL_READING
from goodcall.client.review.questions import Asking, KeyQuestion
from goodcall.client.review.state import Review
from goodcall.errors import GoodcallError
from goodcall.protocol.calls import call
from goodcall.protocol.model import WORD, Worded, WordParams
from goodcall.protocol.review import Item, ReviewParams
from goodcall.terminal import counted, one_line

_Said = str | Asking[str | None] | None
"""What an action says when it is done, or the questions that lead there."""

_LONG_LIST = 30
_SCROLL_STEPS = {"down": 1, "j": 1, "up": -1, "k": -1, "pagedown": 10, "pageup": -10}
_NOT_WORDED = {
    "no_reason": "The model found no reason in your words. Press e to word it yourself.",
    "refused": "The gates refused the model's wording. Press e to word it yourself.",
    "not_sent": "This turn is not sent to a model: see offline_repos and `goodcall model hosts`.",
    "unchanged": "Its wording is yours, so the model leaves it alone.",
}


class Controls:
    def __init__(self, review: Review) -> None:
        self.review, self.finisher = review, Finisher(review)
        self.is_over = False
        self.form: Form | None = None
        self._reading: ReadingPane | None = None
        self._asking: tuple[KeyQuestion, Asking[str | None]] | None = None
        self._being_worded: dict[str, Future[Worded]] = {}
        self._message = self._greeting()
        self._on_review: dict[str, Callable[[], _Said]] = {
            **{key: partial(review.move, step) for key, step in _SCROLL_STEPS.items()},
            "home": lambda: review.move(-len(review.items)),
            "end": lambda: review.move(len(review.items)),
            **dict.fromkeys(("right", "l"), partial(review.turn_page, 1)),
            **dict.fromkeys(("left", "h"), partial(review.turn_page, -1)),
            **dict.fromkeys(("q", "c-d"), self._quit),
            "s": review.switch_view,
            "a": lambda: self._keep_confirmed(review.items),
            "x": self._drop_candidates,
            "u": self._undo,
            "f": self._finish,
            " ": self._read,
            "?": partial(self._read, help_page()),
        }
        self._on_item: dict[str, Callable[[Item], _Said]] = {
            **dict.fromkeys(("enter", "y"), lambda item: self._keep(ReviewParams(keep=(item.id,)))),
            "b": lambda item: self._keep_confirmed(review.items[: review.items.index(item) + 1]),
            "d": self._drop,
            "e": self._edit,
            "p": self._promote,
            "c": self._recategorize,
            "w": self._word,
        }

    def overlay(self, columns: int) -> Overlay:
        if self._asking:
            question = self._asking[0]
            return Overlay(Text(one_line(question.text), "bold yellow"), [*question.choices, ("esc", "back")])
        if self._reading:
            return Overlay(Text(), [("↑↓", "scroll"), ("space", "back")], reading=self._reading)
        if self.form:
            hints = [("enter", "save and keep"), ("tab", "next field"), ("esc", "cancel")]
            return Overlay(self._message, hints, is_editing=True)
        return Overlay(self._message, hints_for(self.review, columns))

    def press(self, key: str) -> bool:
        """Does what the key stands for, and says whether that went well."""
        try:
            if self._asking:
                self._answer(key, *self._asking)
            elif self._reading:
                self._reading.first_line += _SCROLL_STEPS.get(key, 0)
                self._reading = self._reading if key in _SCROLL_STEPS else None
            elif self.form:
                self._press_in_form(key, self.form)
            else:
                self._message = Text()
                if key in self._on_review:
                    self._go_on(self._on_review[key]())
                elif key in self._on_item and (item := self.review.selected):
                    self._go_on(self._on_item[key](item))
        except GoodcallError as error:
            self._fail(error)
            return False
        return True

    def tick(self) -> bool:
        """Does what is due with no key pressed, and says whether that changed anything."""
        try:
            for id in [id for id, future in self._being_worded.items() if future.done()]:
                self._go_on(self._said_worded(id, self._being_worded.pop(id).result()))
                return True
            return self.review.send_held(only_if_due=True)
        except GoodcallError as error:
            self._fail(error)
            return True

    def _greeting(self) -> Text:
        if not self.review.caught_up:
            return Text(STILL_READING, "dim")
        is_long = self.review.scope.is_across_sessions and len(self.review.items) > _LONG_LIST
        return Text("The best come first. Keep what is worth it, and f finishes the rest." if is_long else "", "dim")

    def _go_on(self, said: _Said, answer: str | None = None) -> None:
        if isinstance(said, Generator):
            self._asking = None
            try:
                self._asking = said.send(answer), said
            except StopIteration as end:
                self._go_on(end.value)
        elif said:
            self._message = Text(said, "green")

    def _answer(self, key: str, question: KeyQuestion, asking: Asking[str | None]) -> None:
        chosen = question.default if key == "enter" else key
        if chosen in dict(question.choices):
            self._go_on(asking, chosen)
        elif key in ("escape", "q"):
            self._go_on(asking, None)

    def _fail(self, error: GoodcallError) -> None:
        """Shows the error. In a form, what was typed stays, to be mended or sent again."""
        details = error.details if self.form and isinstance(error.details, dict) else {}
        if self.form:
            self.form.focus(details.get("field"))
        self._message = Text(one_line(details.get("reason") or f"Not done: {error}"), "bold red")

    def _press_in_form(self, key: str, form: Form) -> None:
        if key == "escape":
            self.form, self._message = None, Text()
        elif key != "enter":
            form.step(-1 if key in ("up", "s-tab") else 1)
        elif missing := form.first_missing():
            form.focus(missing)
            self._message = Text(f"“{LABELS[missing]}” cannot be empty.", "yellow")
        else:
            self._go_on(self._keep(ReviewParams(edit={form.item.id: form.changes})))
            self.form = None

    def _quit(self) -> None:
        self.is_over = True

    def _read(self, page: list[Text] | None = None) -> None:
        self._reading = ReadingPane(page)

    def _keep(self, actions: ReviewParams, how: str = "") -> str:
        kept = self.review.decide(actions).kept
        if not kept:
            return "No confirmed item is undecided."
        unworded = sum(item.summary is None for item in kept)
        if len(kept) == 1:
            return f"Kept{how}{', privately until it is worded' if unworded else ''}." + self._next_step()
        return f"Kept {len(kept)}{f', {unworded} privately until worded' if unworded else ''}." + self._next_step()

    def _keep_confirmed(self, items: list[Item]) -> str:
        return self._keep(ReviewParams(keep_confirmed=True, only=[item.id for item in items]))

    def _promote(self, item: Item) -> _Said:
        if item.state != "candidate":
            return "It is confirmed already. Press c to change its category."
        if item.promotes_to is None:
            return self._recategorize(item)
        return self._keep(ReviewParams(promote=(item.id,)), f" as {item.promotes_to}")

    def _recategorize(self, item: Item) -> Asking[str | None]:
        choices = {str(number): category for number, category in enumerate(CATEGORY_COLOURS, 1)}
        if (key := (yield KeyQuestion("Keep it as which category?", list(choices.items())))) is None:
            return None
        return self._keep(ReviewParams(edit={item.id: {"category": choices[key]}}), f" as {choices[key]}")

    def _edit(self, item: Item) -> None:
        self.form = Form(item)
        self._message = Text(
            "In other words than you used" + (", and with no names." if item.anonymized else "."), "dim"
        )

    def _word(self, item: Item) -> str:
        def ask(future: Future[Worded]) -> None:
            try:
                future.set_result(call(WORD, WordParams((item.id,)), timeout=None))
            except Exception as error:  # raised again by `tick`
                future.set_exception(error)

        if item.id not in self._being_worded:
            self._being_worded[item.id] = Future()
            # Not an executor's thread, for which quitting would wait. The work stays queued in the daemon.
            threading.Thread(target=ask, args=(self._being_worded[item.id],), daemon=True).start()
        return "Asking your model… You can go on meanwhile."

    def _said_worded(self, id: str, reply: Worded) -> str:
        self.review.refresh(id)
        outcome = reply.results[0].outcome if reply.results else "waiting"
        if outcome == "waiting":
            return one_line(f"It waits for the model: {reply.stuck or 'see goodcall status'}")
        return _NOT_WORDED.get(outcome, "Worded by your model.")

    def _drop(self, item: Item) -> str:
        """Drops the item, and the turns beneath that only repeat it."""
        ids = [item.id, *(other.id for other in self.review.items if other.follows == item.id)]
        self.review.drop(ids)
        along = f", with {counted(len(ids) - 1, 'repeat')}" if ids[1:] else ""
        return f"Dropped{along}." + self._next_step()

    def _drop_candidates(self) -> str:
        ids = [item.id for item in self.review.items if item.state == "candidate" and not item.kept]
        if not ids:
            return "No candidate is undecided."
        self.review.drop(ids)
        return f"Dropped {counted(len(ids), 'candidate')}." + self._next_step()

    def _undo(self) -> str:
        if not self.review.can_undo:
            return "Only the last drop can be undone, for a few seconds. `goodcall mark` brings back a turn."
        self.review.undo()
        return "Restored."

    def _finish(self) -> Asking[str | None]:
        said = yield from self.finisher.finish()
        self.is_over = said is not None and not self.review.open_next()
        return said

    def _next_step(self) -> str:
        is_decided = not self.review.undecided(self.review.items)
        return " All decided: press f to finish." if is_decided else ""
