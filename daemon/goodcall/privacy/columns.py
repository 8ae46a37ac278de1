"""Finding the values that stand under a heading."""

import re
from collections.abc import Iterator

from goodcall.turn import Span

_UP_TO_VALUES = re.compile(r"[\w\s,`\"]{0,200}+\)\s{0,20}+(?i:values)\s{0,20}+(?=\()")
_SQL_ROW = re.compile(r"[\s,]{0,40}+\(((?>'[^'\n]{0,200}+'|\([^()\n]{0,200}+\)|[^'()]){0,400}+)\)")
_SQL_CELL = re.compile(r"'([^'\n]{0,200}+)'|[^\s,']{1,200}+")
_HEADINGS = re.compile(r"[\w ,|\t\r-]*")
_MOST_ROWS = 200


def cells_under(text: str, start: int, end: int) -> list[Span]:
    """The cells under the word at `start` to `end`, if it heads a column of a table, a CSV file or an INSERT."""
    before = text[max(0, start - 200) : start].rpartition("\n")[2]
    if listed := _UP_TO_VALUES.match(text, end):
        return list(_inserted(text, listed.end(), before.rpartition("(")[2].count(",")))
    mark = next((mark for mark in "|\t," if before.rstrip(" ").endswith(mark)), None)
    after, newline, _ = text[end : end + 400].partition("\n")
    if not (mark and newline and _HEADINGS.fullmatch(before + after) and after.lstrip(" ")[:1] in (mark, "\r", "")):
        return []
    return list(_delimited(text, end + len(after) + 1, mark, before.count(mark), (before + after).count(mark) + 1))


def _inserted(text: str, position: int, index: int) -> Iterator[Span]:
    for _ in range(_MOST_ROWS):
        if not (row := _SQL_ROW.match(text, position)):
            return
        cells = list(_SQL_CELL.finditer(text, *row.span(1)))
        if index < len(cells) and cells[index][1]:
            yield cells[index].span(1)
        position = row.end()


def _delimited(text: str, position: int, mark: str, index: int, width: int) -> Iterator[Span]:
    for _ in range(_MOST_ROWS):
        line = text[position : position + 1000].partition("\n")[0]
        cells = line.split(mark)
        if len(cells) != width:
            return
        start = position + sum(len(cell) + 1 for cell in cells[:index]) + cells[index].find(cells[index].strip())
        yield start, start + len(cells[index].strip())
        position += len(line) + 1
