"""The renderer. Whatever tree it is given, what it writes passes the linter at the same width."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from goodcall.errors import UsageError
from goodcall.outline.markers import marker_for, starts_like_marker
from goodcall.outline.repair import repair, verbatim_at_top
from goodcall.outline.tree import Node
from goodcall.outline.width import DEFAULT_WIDTH
from goodcall.outline.wrapping import wrap

Mode = Literal["block", "responsive"]

_INDENTS = (4, 2, 1)  # the format's own, then those that save an outline too deep for its width
_LEAST_ROOM = 4
_MARKUP = re.compile(r"((?<!`)`[^`]++`(?!`))|[\\*<`~]|(?<!\w)_|_(?!\w)|!(?=\[)")
_OPENS_BLOCK = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[-+#>=\[])")


class _TooNarrowError(Exception):
    pass


def render(forest: Iterable[Node], mode: Mode = "block", width: int = DEFAULT_WIDTH) -> str:
    """The outline, without a final line break. Verbatim text stands between its fences or lists."""
    pieces: list[str] = []
    for is_verbatim, group in groupby(verbatim_at_top(forest), lambda top: top.role == "verbatim"):
        tops = list(group)
        if is_verbatim:
            if mode == "responsive" and pieces and tops[0].text[:1].isspace():
                pieces.append("<!-- -->")  # or Markdown would take the indented text into the list
            pieces += (top.text for top in tops)
        else:
            pieces.append(_block(tops, width) if mode == "block" else _responsive(tops))
    return "\n\n".join(filter(None, pieces))


def _marked(nodes: Sequence[Node], depth: int = 0) -> Iterator[tuple[int, str, str]]:
    position = 0
    for each in nodes:
        yield depth, marker_for(each.role, depth, position), each.text
        yield from _marked(each.children, depth + 1)
        position += each.role != "explanation"


@dataclass(frozen=True)
class _Page:
    width: int
    indent: int

    def lines(self, depth: int, marker: str, text: str) -> list[str]:
        room = self.width - depth * self.indent
        if room < len(marker) + 1 + _LEAST_ROOM:
            raise _TooNarrowError
        return [" " * depth * self.indent + line for line in wrap(marker, text, room)]

    def as_read(self, depth: int, marker: str, text: str) -> str:
        return " ".join(line.strip() for line in self.lines(depth, marker, text))[len(marker) + 1 :]


def _block(tops: list[Node], width: int) -> str:
    for indent in _INDENTS:
        page = _Page(width, indent)
        try:
            lines = [line for marked in _marked(repair(tops, page.as_read)) for line in page.lines(*marked)]
        except _TooNarrowError:
            continue
        return "\n".join(["```text", *lines, "```"]) if lines else ""
    raise UsageError(f"a width of {width} leaves no room for text beside this outline's markers; ask for a wider one")


def _responsive(tops: list[Node]) -> str:
    lines = []
    for depth, marker, text in _marked(repair(tops, _escaped)):
        content = _escaped(depth, marker, text)
        item = content if marker == "↪" else f"**{content}**" if marker in "-▸" else f"{marker} {content}"
        lines.append(f"{'  ' * depth}- {item}")
    return "\n".join(lines)


def _escaped(depth: int, marker: str, text: str) -> str:
    """`text` as Markdown that shows just that text. Inline code and links stay what they are."""
    text = _MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", text)
    if marker != "↪":
        return text
    if opening := _OPENS_BLOCK.match(text):
        is_link = text.startswith("[") and "](" in text
        return text if is_link else f"{opening[0]}\\{text[opening.end() :]}"
    if starts_like_marker(text):
        return text.replace(".", "\\.", 1) if text[0].isalpha() else f"&#{ord(text[0])};{text[1:]}"
    return text
