"""Adds to and removes from a JSON text without reformatting it, so that a removal restores the bytes exactly."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

_decode = json.JSONDecoder().raw_decode
_FILLER = re.compile(r"[\s,:]*")
_FIRST_INDENT = re.compile(r'\n([ \t]+)"')


class _Child(NamedTuple):
    key: str | None  # None in a list
    value: Any
    start: int  # of the key, or of the value in a list
    value_start: int
    end: int


def append(text: str, path: Sequence[str], value: object, key: str | None = None) -> str:
    """Adds `value` at the end of the list at `path`, or under `key` at the end of the object there."""
    opening = _container(text, path)
    children = _children(text, opening)
    unit = match[1] if (match := _FIRST_INDENT.search(text)) else "  "
    line_break = ("\r\n" if "\r\n" in text else "\n") + unit * (len(path) + 1)
    added = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=unit).replace("\n", line_break)
    at = children[-1].end if children else opening + 1
    return f"{text[:at]}{',' * bool(children)}{line_break}{added}{text[at:]}"


def remove(text: str, path: Sequence[str], unwanted: Callable[[str | None, Any], bool]) -> str:
    """Removes each child of the list or object at `path` for which `unwanted(key, value)` holds."""
    while True:
        opening = _container(text, path)
        children = _children(text, opening)
        index = next((index for index, child in enumerate(children) if unwanted(child.key, child.value)), None)
        if index is None:
            return text
        if index > 0:
            start, end = children[index - 1].end, children[index].end
        elif len(children) > 1:
            start, end = children[0].start, children[1].start
        else:
            start, end = opening + 1, children[0].end
        text = text[:start] + text[end:]


def _container(text: str, path: Sequence[str]) -> int:
    position = text.index("{")
    for key in path:
        # Of repeated keys, JSON readers take the last.
        position = [child for child in _children(text, position) if child.key == key][-1].value_start
    return position


def _children(text: str, opening: int) -> list[_Child]:
    children, position = [], opening + 1
    while text[start := _skip(text, position)] not in "]}":
        key, value_start = None, start
        if text[opening] == "{":
            key, position = _decode(text, start)
            value_start = _skip(text, position)
        value, position = _decode(text, value_start)
        children.append(_Child(key, value, start, value_start, position))
    return children


def _skip(text: str, position: int) -> int:
    match = _FILLER.match(text, position)
    return match.end() if match else position
