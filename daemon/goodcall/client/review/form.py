"""Editing an entry's fields in place."""

from dataclasses import dataclass

from goodcall.client.review.display import Key
from goodcall.protocol.review import Item
from goodcall.terminal import one_line

LABELS = {
    "summary": "Summary",
    "why_it_was_good": "Why it was good",
    "user_signal": "What you signalled",
    "agent_context": "What the agent was doing",
}
_REQUIRED = ("summary", "why_it_was_good")
_LONGEST = 1000


@dataclass
class Field:
    name: str
    text: str
    cursor: int

    def press(self, key: Key) -> None:
        text, at = self.text, self.cursor
        word_start = text[:at].rstrip().rfind(" ") + 1
        word_end = (text + " ").find(" ", len(text) - len(text[at:].lstrip()))
        moves = {"left": at - 1, "right": at + 1, "home": 0, "end": len(text)}
        moves |= {"word-left": word_start, "word-right": word_end}
        cuts = {"backspace": (max(at - 1, 0), at), "delete": (at, at + 1), "erase-word": (word_start, at)}
        cuts |= {"erase-line": (0, at), "erase-rest": (at, len(text))}
        if key.name in moves:
            self.cursor = min(max(moves[key.name], 0), len(text))
        else:
            start, end = cuts.get(key.name, (at, at))
            typed = key.text[: max(_LONGEST - len(text), 0)]
            self.text, self.cursor = text[:start] + typed + text[end:], start + len(typed)


class Form:
    def __init__(self, item: Item) -> None:
        self._before = {
            name: one_line(getattr(item, name) or "") for name in LABELS if name in _REQUIRED or getattr(item, name)
        }
        self.fields = [Field(name, text, len(text)) for name, text in self._before.items()]
        self.active = self.fields[0]

    @property
    def changes(self) -> dict[str, str]:
        return {field.name: field.text for field in self.fields if field.text != self._before[field.name]}

    def press(self, key: Key) -> bool:
        """Says whether the user wants to save. Enter first goes to a field that must still be filled."""
        if key.name == "enter":
            empty = next((field.name for field in self.fields if field.name in _REQUIRED and not field.text), None)
            self.focus(empty)
            return empty is None
        if step := {"tab": 1, "down": 1, "up": -1}.get(key.name):
            self.active = self.fields[(self.fields.index(self.active) + step) % len(self.fields)]
        else:
            self.active.press(key)
        return False

    def focus(self, name: str | None) -> None:
        self.active = next((field for field in self.fields if field.name == name), self.active)
