"""Editing an entry's fields."""

from prompt_toolkit.layout import Dimension, HSplit
from prompt_toolkit.widgets import Label, TextArea

from goodcall.protocol.review import Item
from goodcall.terminal import one_line

LABELS = {
    "summary": "Summary",
    "why_it_was_good": "Why it was good",
    "user_signal": "What you signalled",
    "agent_context": "What the agent was doing",
}
_REQUIRED = ("summary", "why_it_was_good")
_MOST_LINES = 4


def wording_of(item: Item) -> dict[str, str | None]:
    return dict(zip(LABELS, (item.summary, item.why_it_was_good, item.user_signal, item.agent_context), strict=True))


class Form:
    def __init__(self, item: Item) -> None:
        self.item = item
        self._before = {
            name: one_line(text or "") for name, text in wording_of(item).items() if text or name in _REQUIRED
        }
        self._fields = {name: _field(text) for name, text in self._before.items()}
        self.active = self._fields["summary"]
        self.container = HSplit(
            [part for name, field in self._fields.items() for part in (Label(f" {LABELS[name]}", "bold"), field)]
        )

    @property
    def changes(self) -> dict[str, str]:
        return {name: field.text for name, field in self._fields.items() if field.text != self._before[name]}

    def first_missing(self) -> str | None:
        """Returns the name of a field that must still be filled."""
        return next((name for name in _REQUIRED if not self._fields[name].text.strip()), None)

    def focus(self, name: str | None) -> None:
        self.active = self._fields.get(name or "", self.active)

    def step(self, step: int) -> None:
        fields = list(self._fields.values())
        self.active = fields[(fields.index(self.active) + step) % len(fields)]

    def paste(self, text: str) -> None:
        self.active.buffer.insert_text("".join(filter(str.isprintable, " ".join(text.split()))))


def _field(text: str) -> TextArea:
    field = TextArea(text, multiline=False, dont_extend_height=True, get_line_prefix=lambda *_: [("ansigreen", " ┃ ")])
    field.window.height = Dimension(min=1, max=_MOST_LINES)  # one line of text, wrapped over several
    field.buffer.cursor_position = len(text)
    return field
