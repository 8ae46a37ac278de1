"""Breaking a node into lines that fit, none of which can be taken for a new node or a fence."""

import unicodedata

from goodcall.outline.markers import starts_like_marker

_GOOD_BREAKS = "/-_.,、。，"


def wrap(marker: str, text: str, room: int) -> list[str]:
    """Lines of at most `room` code points and terminal cells. `text` has single spaces, and room beside `marker`."""
    lines: list[str] = []
    start, prefix = 0, f"{marker} "
    while start < len(text):
        end = _line_end(text, start, room - len(prefix))
        lines.append(prefix + text[start:end])
        start = end + (text[end : end + 1] == " ")
        prefix = "\\" if _is_misleading(text, start) else ""
    if len(lines) > 1:  # a cut inside a word can leave a piece that misleads
        lines[1:] = ["\\" + line if starts_like_marker(line) else line for line in lines[1:]]
    return lines


def _is_misleading(text: str, start: int) -> bool:
    opening = text[start : start + 9]
    return starts_like_marker(opening) or opening.startswith(("```", "~~~"))


def _cells(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _reach(text: str, start: int, room: int) -> int:
    """Where the longest stretch from `start` that fits in `room` ends."""
    stretch = text[start : start + room]
    if not stretch.isascii():
        for offset, character in enumerate(stretch):
            room -= _cells(character)
            if room < 0:
                return start + offset
    return start + len(stretch)


def _line_end(text: str, start: int, room: int) -> int:
    limit = _reach(text, start, room)
    if limit == len(text):
        return limit
    last_space = space = text.rfind(" ", start, limit + 1)
    while space > start and _is_misleading(text, space + 1):
        space = text.rfind(" ", start, space)
    if last_space > start:
        return space if space > start else last_space
    breaks = (end for end in range(limit, start + room // 2, -1) if text[end - 1] in _GOOD_BREAKS)
    end = next(breaks, limit)
    while end > start + 1 and unicodedata.combining(text[end]):
        end -= 1
    return end
