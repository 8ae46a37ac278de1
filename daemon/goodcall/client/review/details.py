"""The selected item: the conversation beside its entry. All text goes in as `Text`, so none is read as markup."""

import re
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.review.form import LABELS, Form
from goodcall.protocol.review import Item
from goodcall.terminal import one_line, printable

_SIDE_BY_SIDE_COLUMNS = 76
_GUTTER = 3
_FEWEST_AGENT_LINES = 3
_MOST_AGENT_LINES = 8
_MOST_ACTIONS = 2
_BLANK = "\N{BRAILLE PATTERN BLANK}"  # for the cursor to stand on; wrapping would trim a space

_MEASURER = Console(color_system=None)


def wrapped(text: Text, width: int, margin: Text | None = None) -> list[Text]:
    margin = margin or Text()
    lines = text.wrap(_MEASURER, max(width - margin.cell_len, 2), overflow="fold")
    return [Text.assemble(margin, line) for line in lines]


def details(item: Item, form: Form | None, width: int, height: int, *, whole: bool = False) -> list[Text]:
    """May be taller than `height`. Unless it is wanted `whole`, the agent's words give way first."""
    if width < _SIDE_BY_SIDE_COLUMNS:
        user, entry = _user(item, width), _entry(item, form, width, height)
        first, second = (entry, user) if form else (user, entry)
        return [*first, Text(), *second, Text(), *_agent(item, width, None if whole else _FEWEST_AGENT_LINES)]
    left_width = (width - _GUTTER) * 11 // 20
    right_width = width - left_width - _GUTTER
    left, right = _user(item, left_width), _entry(item, form, right_width, height)
    if whole:
        left += [Text(), *_agent(item, left_width, None)]
    elif (room := height - len(left) - 2) >= _FEWEST_AGENT_LINES:
        left = [*_agent(item, left_width, min(room, _MOST_AGENT_LINES)), Text(), *left]
    elif (room := height - len(right) - 2) > 0:
        right += [Text(), *_agent(item, right_width, room)]
    return [
        Text.assemble(line, " " * (left_width + _GUTTER - line.cell_len), beside)
        for line, beside in zip_longest(left, right, fillvalue=Text())
    ]


def _prose(text: str) -> str:
    return re.sub(r"\n\s*+", "\n", printable(text).strip())


def _user(item: Item, width: int) -> list[Text]:
    lines = []
    for heading, words in (("YOU", item.user_words), ("YOU, NEXT", item.later_reason)):
        if words:
            lines += [Text(heading, "bold cyan"), *wrapped(Text(_prose(words)), width, Text("┃ ", "cyan"))]
    return lines


def _agent(item: Item, width: int, room: int | None) -> list[Text]:
    margin = Text("│ ", "dim")
    actions = [Text.assemble(margin, (f"› {one_line(action)}", "dim")) for action in item.agent_actions]
    actions = actions if room is None else actions[::-1][: min(_MOST_ACTIONS, room // 3)][::-1]
    for action in actions:
        action.truncate(width, overflow="ellipsis")
    words = wrapped(Text(_prose(item.agent_words), "dim"), width, margin) if item.agent_words else []
    is_cut = room is not None and len(words) + len(actions) > room
    lines = actions + words[len(actions) - (room or 0) :] if is_cut else actions + words
    note = "  just before" if room is None else "  … the end of its turn" if is_cut else ""
    heading = Text.assemble(("AGENT", "bold dim"), (note, "dim"))
    return [heading, *(lines or [Text("│ nothing recorded before this turn", "dim")])]


def _entry(item: Item, form: Form | None, width: int, height: int) -> list[Text]:
    heading = Text.assemble(("ENTRY  ", "bold green"), (item.category, CATEGORY_COLOURS[item.category]))
    rule = " · anonymized" if item.anonymized else " · plain"
    heading.append(rule if heading.cell_len + len(rule) <= width else "", "dim")
    if form:
        return [heading, *_form(form, width, height - 2)]
    lines = [heading]
    if item.summary is None:
        note = "Not worded yet. If you keep it, it stays private until you word it (e) or your model does (w)."
        lines += wrapped(Text(note, "italic dim"), width)
    else:
        lines += wrapped(Text(one_line(item.summary), "bold"), width)
    for name in list(LABELS)[1:]:
        if getattr(item, name):
            lines += [Text(), Text(LABELS[name], "dim"), *wrapped(Text(one_line(getattr(item, name))), width)]
    if item.follows:
        lines += [Text(), *wrapped(Text("↳ Seems to be about the same decision as the item above.", "dim"), width)]
    return lines


def _form(form: Form, width: int, height: int) -> list[Text]:
    """Scrolled to keep the cursor in view."""
    lines = []
    for field in form.fields:
        text, is_active = Text(field.text + _BLANK), field is form.active
        if is_active:
            text.stylize("reverse", field.cursor, field.cursor + 1)
        margin = Text("┃ ", "green") if is_active else Text("│ ", "dim")
        lines += [Text(LABELS[field.name], "bold" if is_active else "dim"), *wrapped(text, width, margin)]
    at = next((place for place, line in enumerate(lines) if any(span.style == "reverse" for span in line.spans)), 0)
    start = max(at - height + 1, 0)
    return lines[start : start + max(height, 1)]
