"""Adds to and removes from a JSON text without reformatting it, so that a removal restores the bytes exactly.

Comments and trailing commas, which editors allow in their settings, stay where they are.
"""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from goodcall.errors import UsageError

_decode = json.JSONDecoder().raw_decode
_FILLER = re.compile(r"[\s,:]*")
_FIRST_INDENT = re.compile(r'\n([ \t]+)"')
# A string or comment that is never closed runs to the end, which keeps the time linear.
_STRING = r'"(?>[^"\\]|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(rf"(?s){_STRING}|(^\ufeff|//[^\r\n]*|/\*.*?(?:\*/|\Z))")
_STRING_OR_TRAILING_COMMA = re.compile(rf"(?s){_STRING}|(,)(?=\s*+[\]}}])")
_LINE_COMMENT = re.compile(r"[ \t]*//[^\r\n]*")


class _Child(NamedTuple):
    key: str | None  # None in a list
    value: Any
    start: int  # of the key, or of the value in a list
    value_start: int
    end: int


def parse(text: str, path: Path, *, with_comments: bool = False) -> object:
    """Raises UsageError, which names `path`, if the text is not valid."""
    try:
        return json.loads(_strict(text) if with_comments else text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise UsageError(f"{path} is not valid JSON (line {error.lineno}: {error.msg}), so it was left alone") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply, so it was left alone") from None


def is_blank(text: str) -> bool:
    """Tells whether it holds nothing but space and comments."""
    return not _strict(text).strip()


def append(text: str, path: Sequence[str], value: object, key: str | None = None) -> str:
    """Adds `value` at the end of the list at `path`, or under `key` at the end of the object there."""
    opening, children = _container(_strict(text), path)
    unit = match[1] if (match := _FIRST_INDENT.search(text)) else "  "
    line_break = ("\r\n" if "\r\n" in text else "\n") + unit * (len(path) + 1)
    added = (f"{json.dumps(key)}: " if key else "") + json.dumps(value, indent=unit).replace("\n", line_break)
    at = children[-1].end if children else opening + 1
    if (comma := _comma_after(text, at)) is not None:
        at, separator, added = comma + 1, "", f"{added},"
    else:
        separator = "," * bool(children)
    remark = match[0] if (match := _LINE_COMMENT.match(text, at)) else ""
    return f"{text[:at]}{separator}{remark}{line_break}{added}{text[at + len(remark) :]}"


def remove(text: str, path: Sequence[str], unwanted: Callable[[str | None, Any], bool]) -> str:
    """Removes each child of the list or object at `path` for which `unwanted(key, value)` holds."""
    while True:
        _, children = _container(_strict(text), path)
        index = next((index for index, child in enumerate(children) if unwanted(child.key, child.value)), None)
        if index is None:
            return text
        child = children[index]
        before, after = text[: child.start], text[child.end :]
        if (comma := _comma_after(text, child.end)) is not None:
            after = text[child.end : comma] + text[comma + 1 :]
        elif index and (comma := _comma_after(text, children[index - 1].end)) is not None:
            before = text[:comma] + text[comma + 1 : child.start]
        # The line break before it stays if a comment would otherwise swallow what follows.
        shorter, longer = before.rstrip() + after, before + after
        text = shorter if "".join(_strict(shorter).split()) == "".join(_strict(longer).split()) else longer


def _strict(text: str) -> str:
    """Returns it as plain JSON, with every character where it was."""
    return _blanked(_STRING_OR_TRAILING_COMMA, _blanked(_STRING_OR_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\r\n]", " ", found[1]) if found[1] else found[0], text)


def _comma_after(text: str, position: int) -> int | None:
    rest = _blanked(_STRING_OR_COMMENT, text)[position:].lstrip()
    return len(text) - len(rest) if rest.startswith(",") else None


def _container(text: str, path: Sequence[str]) -> tuple[int, list[_Child]]:
    """Returns where the list or object at `path` opens, and its children."""
    position = text.index("{")
    for key in path:
        # Of repeated keys, JSON readers take the last.
        position = [child for child in _children(text, position) if child.key == key][-1].value_start
    return position, _children(text, position)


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
