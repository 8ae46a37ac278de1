"""Drawing the review while a key is awaited, and the questions that interrupt it."""

from rich.text import Text

from goodcall.client.review.display import Display, Key
from goodcall.client.review.layout import Hints, Overlay, frame
from goodcall.client.review.state import Review
from goodcall.terminal import one_line

_REDRAW_SECONDS = 0.2  # how soon a new window size is noticed
_SCROLL_STEPS = {"down": 1, "j": 1, "up": -1, "k": -1, "page-down": 10, "page-up": -10}


class Dialogs:
    def __init__(self, display: Display, review: Review) -> None:
        self.display, self._review = display, review

    def show(self, overlay: Overlay) -> None:
        self.display.draw(frame(self._review, overlay, *self.display.size))

    def poll(self, overlay: Overlay) -> Key | None:
        self.show(overlay)
        key = self.display.key(_REDRAW_SECONDS)
        if key is None:
            self._review.send_held(only_if_due=True)
        return key

    def key(self, overlay: Overlay) -> Key:
        while (key := self.poll(overlay)) is None:
            pass
        return key

    def ask(self, question: str, choices: Hints, default: str | None = None) -> str | None:
        """The key of the user's choice, or None if they back out. Enter takes the default."""
        overlay = Overlay(Text(one_line(question), "bold yellow"), [*choices, ("esc", "back")])
        while (name := self.key(overlay).name) not in ("escape", "q"):
            if name in dict(choices) or (name == "enter" and default):
                return default if name == "enter" else name
        return None

    def confirm(self, question: str) -> bool:
        return self.ask(question, [("y", "yes"), ("n", "no")]) == "y"

    def read(self, page: list[Text] | None = None) -> None:
        """Shows `page`, or else all of the selected item, until a key that does not scroll."""
        overlay = Overlay(hints=[("↑↓", "scroll"), ("space", "back")], page=page, reading=0)
        while step := _SCROLL_STEPS.get(self.key(overlay).name):
            overlay.reading = (overlay.reading or 0) + step
