"""The selected item: the conversation beside its entry. All text goes in as `Text`, so none is read as markup."""

import re
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from goodcall.client.colours import CATEGORY_COLOURS
from goodcall.client.outcome_view import reply_opening, result_count, result_lines
from goodcall.client.review.form import LABELS, wording_of
from goodcall.protocol.review import Item
from goodcall.terminal import one_line, printable

_SIDE_BY_SIDE_COLUMNS = 76
_GUTTER = 3
_FEWEST_AGENT_LINES = 3
_MOST_AGENT_LINES = 8
_MOST_ACTIONS = 2
_MOST_RESULTS = 2

_MEASURER = Console(color_system=None)


def wrapped(text: Text, width: int, margin: Text | None = None) -> list[Text]:
    margin = margin or Text()
    lines = text.wrap(_MEASURER, max(width - margin.cell_len, 2), overflow="fold")
    return [Text.assemble(margin, line) for line in lines]


def details(item: Item, width: int, height: int, *, whole: bool = False) -> list[Text]:
    """Returns lines that may be more than `height`. Unless it is wanted `whole`, the agent's words give way first."""
    if width < _SIDE_BY_SIDE_COLUMNS:
        agent = _agent(item, width, None if whole else _FEWEST_AGENT_LINES)
        return [*user_words(item, width), Text(), *_outcome(item, width, whole), *_entry(item, width), Text(), *agent]
    left_width = (width - _GUTTER) * 11 // 20
    right_width = width - left_width - _GUTTER
    left, right = user_words(item, left_width), [*_outcome(item, right_width, whole), *_entry(item, right_width)]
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


def category_of(item: Item) -> str:
    """Returns its category, or "candidate" for one that has none until it is promoted."""
    return "candidate" if item.state == "candidate" and not item.kept else item.category


def _prose(text: str) -> str:
    return re.sub(r"\n\s*+", "\n", printable(text).strip())


def user_words(item: Item, width: int) -> list[Text]:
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


def _outcome(item: Item, width: int, whole: bool) -> list[Text]:
    margin, results = Text("│ ", "yellow"), result_lines(item.outcome)
    lines = [
        line for result in results[: None if whole else _MOST_RESULTS] for line in wrapped(Text(result), width, margin)
    ]
    if item.outcome and item.outcome.reply:
        reply = item.outcome.reply if whole else reply_opening(item.outcome.reply, (width - 8) * (2 if results else 4))
        lines += wrapped(Text(_prose(reply), "dim"), width, margin)
    count = result_count(item.outcome)
    return [Text.assemble(("OUTCOME  ", "bold yellow"), (count, "dim")), *lines, Text()] if lines else []


def _entry(item: Item, width: int) -> list[Text]:
    heading = Text.assemble(("ENTRY  ", "bold green"), (category_of(item), CATEGORY_COLOURS[item.category]))
    rule = " · anonymized" if item.anonymized else " · plain"
    heading.append(rule if heading.cell_len + len(rule) <= width else "", "dim")
    if item.summary is None:
        return [heading, *wrapped(Text("Private until you word it (e) or your model does (w).", "italic dim"), width)]
    lines = [heading, *wrapped(Text(one_line(item.summary), "bold"), width)]
    for name, text in list(wording_of(item).items())[1:]:
        if text:
            lines += [Text(), Text(LABELS[name], "dim"), *wrapped(Text(one_line(text)), width)]
    return lines
