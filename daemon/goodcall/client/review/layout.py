"""The lines of the review screen, above and below the form."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.outcome_view import result_count
from goodcall.client.review.details import category_of, details, user_words, wrapped
from goodcall.client.review.plain import origin, scope_name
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
class ReadingPane:
    page: list[Text] | None  # or else all of the selected item
    first_line: int = 0


@dataclass
class Overlay:
    """What the screen shows besides the review itself."""

    message: Text
    hints: Hints
    reading: ReadingPane | None = None  # in place of the list and the details
    is_editing: bool = False


def top(review: Review, overlay: Overlay, columns: int, rows: int) -> list[Text]:
    width, room = max(columns - 2, 8), max(rows - 2, 0)
    return _indented([_header(review, width), _rule(width), *_body(review, overlay, width, room)[:room]], columns)


def foot(overlay: Overlay, columns: int) -> list[Text]:
    width = max(columns - 2, 8)
    return _indented([_rule(width), *wrapped(overlay.message, width), *_hint_lines(overlay.hints, width)], columns)


def _indented(lines: list[Text], columns: int) -> list[Text]:
    return [_fitted(Text.assemble(" ", line), columns) for line in lines]


def _body(review: Review, overlay: Overlay, width: int, room: int) -> list[Text]:
    item, reading = review.selected, overlay.reading
    if reading and reading.page:
        return _scrolled([line for text in reading.page for line in wrapped(text, width)], reading, room)
    if item is None:
        return [Text(), Text("Nothing is left in this review.", "dim")]
    if reading:
        return _scrolled(details(item, width, room, whole=True), reading, room)
    if overlay.is_editing:
        return [_row(review, item, width, is_selected=True), _rule(width), *user_words(item, width)]
    listed = _list(review, width, max(room * 9 // 20, _FEWEST_LIST_LINES))
    room -= len(listed) + 1
    return [*listed, _rule(width), *_cut(details(item, width, room), room, "space shows all")]


def _scrolled(lines: list[Text], reading: ReadingPane, room: int) -> list[Text]:
    reading.first_line = min(max(reading.first_line, 0), max(len(lines) - room, 0))
    return _cut(lines[reading.first_line :], room, "↓ scrolls")


def _cut(lines: list[Text], room: int, advice: str) -> list[Text]:
    return lines if len(lines) <= room else [*lines[: max(room - 1, 0)], Text(f"… {advice}", "dim")]


def _header(review: Review, width: int) -> Text:
    item, place = review.selected, review.position
    count = scope_name(review.scope, review.opening.items) if review.scope.is_across_sessions else ""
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
    """Returns the rows around the selected one. Only those are drawn, however long the list is."""
    items, selected = review.items, review.selected
    rows: list[Item | str] = []
    section = None
    for item in items:
        if section != (section := review.sections[item.id]):
            rows.append(section)
        rows.append(item)
    position = []
    if len(rows) > room and selected:
        start = min(max(rows.index(selected) - (room - 1) // 2, 0), len(rows) - room + 1)
        kept = sum(item.kept for item in items)
        where = f"  {items.index(selected) + 1:,} of {len(items):,}" + " ↓" * (start + room - 1 < len(rows))
        position, rows = [Text(where + f" · {kept:,} kept" * bool(kept), "dim")], rows[start : start + room - 1]
    return [
        Text(row, "bold dim") if isinstance(row, str) else _row(review, row, width, is_selected=row is selected)
        for row in rows
    ] + position


def _row(review: Review, item: Item, width: int, *, is_selected: bool) -> Text:
    row = Text.assemble(("▸ " if is_selected else "  ", "bold cyan"), ("● ", "green") if item.kept else ("○ ", "dim"))
    is_beneath, is_roomy = review.is_beneath(item), width >= _ROOMY_COLUMNS
    marks = ["kept" if item.kept and is_roomy else "", origin(item)]
    if review.scope.is_across_sessions:
        # The title needs the room more than the category and "(swept)" do.
        when = datetime.fromisoformat(item.ts).astimezone()
        row.append(" " * 8 if is_beneath else f"{when.day:2} {when:%b}  ", "dim")
        marks = [origin(item)] if item.state == "live" else []
    elif is_roomy:
        row.append(f"{category_of(item):{_CATEGORY_COLUMNS}}  ", CATEGORY_COLOURS[item.category])
    row.append("↳ " if is_beneath else "", "dim")
    row.append(one_line(item.title), "bold" if is_selected else "dim" if is_beneath else "")
    results = result_count(item.outcome) if is_roomy else ""
    mark = Text.assemble(
        (f" → {results}" if results else "", "yellow"),
        ("".join(f" {mark}" for mark in marks if mark), "green" if item.state == "live" or item.kept else "dim"),
    )
    return Text.assemble(_fitted(row, width - mark.cell_len, pad=True), mark)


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
