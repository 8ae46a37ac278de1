"""One frame of the review screen, as exactly as many lines as the window has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.review.details import details, wrapped
from goodcall.client.review.form import Form
from goodcall.client.review.plain import origin, section_of
from goodcall.client.review.state import Review
from goodcall.protocol.review import Item
from goodcall.terminal import one_line

Hints = Sequence[tuple[str, str]]
"""Keys, each with what it does."""

NEW_LINE = ("", "")

_ROOMY_COLUMNS = 70
_CATEGORY_COLUMNS = max(map(len, CATEGORY_COLOURS))
_FEWEST_LIST_LINES = 3


@dataclass
class Overlay:
    """What the screen shows besides the review itself."""

    message: Text = field(default_factory=Text)
    hints: Hints = ()
    form: Form | None = None
    page: list[Text] | None = None  # in place of the list and the details
    reading: int | None = None  # the first line shown, while the details have the whole window


def frame(review: Review, overlay: Overlay, columns: int, rows: int) -> list[Text]:
    width = max(columns - 2, 8)
    foot = [_rule(width), *wrapped(overlay.message, width), *_hint_lines(overlay.hints, width)]
    room = max(rows - len(foot) - 2, 0)
    body = _body(review, overlay, width, room)[:room]
    lines = [_header(review, width), _rule(width), *body, *[Text()] * (room - len(body)), *foot]
    return [_fitted(Text.assemble(" ", line), columns) for line in lines[-rows:]]


def _body(review: Review, overlay: Overlay, width: int, room: int) -> list[Text]:
    item = review.selected
    if overlay.page is not None:
        lines = [line for text in overlay.page for line in wrapped(text, width)]
    elif item is None:
        return [Text(), Text("Nothing is left in this review.", "dim")]
    elif overlay.reading is not None:
        lines = details(item, None, width, room, whole=True)
    else:
        listed = _list(review, width, 1 if overlay.form and room < 20 else max(room * 2 // 5, _FEWEST_LIST_LINES))
        room, advice = room - len(listed) - 1, "" if overlay.form else "space shows all"
        return [*listed, _rule(width), *_cut(details(item, overlay.form, width, room), room, advice)]
    overlay.reading = start = min(max(overlay.reading or 0, 0), max(len(lines) - room, 0))
    return _cut(lines[start:], room, "↓ scrolls")


def _cut(lines: list[Text], room: int, advice: str) -> list[Text]:
    return lines if len(lines) <= room else [*lines[: max(room - 1, 0)], Text(f"… {advice}", "dim")]


def _header(review: Review, width: int) -> Text:
    item, place = review.selected, review.position
    count = f"best {review.top}" if review.top else ""
    if place is not None:
        count = f"{'session ' if width >= _ROOMY_COLUMNS else ''}{place + 1} of {len(review.sessions)}"
        count = f"← {count} →" if len(review.sessions) > 1 else count
    left = Text.assemble((" goodcall ", "bold reverse cyan"), "  ") if width >= _ROOMY_COLUMNS else Text()
    if item:
        when = datetime.fromisoformat(item.ts).astimezone()
        repo = one_line(item.repo or "unknown folder")
        left.append(repo.rpartition("/")[2] if repo[0] in "/~" or width < _ROOMY_COLUMNS else repo, "bold")
        left.append(f" · {when:%a} {when.day} {when:%b %Y}", "dim")
        left.append(f" · {one_line(item.branch)}" if item.branch else "", "dim")
    return Text.assemble(_fitted(left, width - len(count) - 1, pad=True), " ", (count, "dim"))


def _list(review: Review, width: int, room: int) -> list[Text]:
    items, selected = review.items, review.selected
    lines: list[Text] = []
    section, at = None, 0
    for item in items:
        if section != (section := section_of(item, items)):
            lines.append(Text(section, "bold dim"))
        at = len(lines) if item is selected else at
        lines.append(_row(item, width, is_selected=item is selected))
    if len(lines) <= room or room == 1:
        return lines if room > 1 else [lines[at]]
    start = min(max(at - (room - 1) // 2, 0), len(lines) - room + 1)
    position = f"  {items.index(selected) + 1 if selected else 0} of {len(items)}"
    return [*lines[start : start + room - 1], Text(position + " ↓" * (start + room - 1 < len(lines)), "dim")]


def _row(item: Item, width: int, *, is_selected: bool) -> Text:
    row = Text.assemble(("▸ " if is_selected else "  ", "bold cyan"), ("● ", "green") if item.kept else ("○ ", "dim"))
    mark = ("kept " if item.kept else "") + origin(item)
    if width >= _ROOMY_COLUMNS:
        row.append(f"{item.category:{_CATEGORY_COLUMNS}}  ", CATEGORY_COLOURS[item.category])
    else:
        mark = origin(item)
    words = one_line(item.summary, width) if item.summary else f"“{one_line(item.user_words, width)}”"
    row.append("↳ " if item.follows else "", "dim")
    row.append(words, "bold" if is_selected else "dim" if item.follows else "")
    style = "green" if item.state == "live" or item.kept else "dim"
    return Text.assemble(_fitted(row, width - len(mark) - 1, pad=True), " ", (mark, style))


def _hint_lines(hints: Hints, width: int) -> list[Text]:
    lines = [Text()]
    for key, action in hints:
        hint = Text.assemble((key, "bold cyan"), " ", (action, "dim"))
        if lines[-1] and (not key or lines[-1].cell_len + 2 + hint.cell_len > width):
            lines.append(Text())
        if key:
            lines[-1].append_text(Text.assemble("  " if lines[-1] else "", hint))
    return lines + [Text()] * (len(lines) == 1)  # always two, so that a question moves nothing


def _rule(width: int) -> Text:
    return Text("─" * width, "dim")


def _fitted(text: Text, width: int, *, pad: bool = False) -> Text:
    text.truncate(max(width, 1), overflow="ellipsis", pad=pad)
    return text
