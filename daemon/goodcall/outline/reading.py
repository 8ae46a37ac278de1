"""Finding the outlines in a text, and reading their nodes."""

import math
import re
from collections.abc import Iterator

from goodcall.outline.markers import ATTRIBUTE, BULLET, CONCEPT, EXPLANATION, split_marker

Line = tuple[int, str]
"""A line of the file, with its number."""

_FENCE = re.compile(r"( *+)(`{3,}+(?=[^`]*+$)|~{3,}+)\s*+(\S*+)")
_PLAIN_TAGS = ("", "text", "txt", "plain", "plaintext", "markdown", "md", "outline", "gist", "structured-gist")
_CODE_INDENT = 4
_DIFF_OR_YAML = re.compile(r"\+|@@| ++[\w-]++:(?: |$)")


class WrittenNode:
    """A node as it was written."""

    def __init__(self, line: Line, family: str, label: str, text: str) -> None:
        self.line = line[0]
        self.lines = [line]
        self.indent = indent_of(line[1])
        self.family = family
        self.label = label
        self.text = text
        self.depth = 0
        self.parent: WrittenNode | None = None
        self.before: WrittenNode | None = None  # the closest earlier node that is not deeper
        self.children: list[WrittenNode] = []


def read_outlines(text: str) -> Iterator[tuple[list[WrittenNode], bool]]:
    """The nodes of each outline in `text`, and whether it is in block mode."""
    fences, unfenced = _split_fences(text)
    outlines = [lines for tag, lines in fences if _holds_outline(tag, lines)]
    for lines in outlines:
        yield _entries(lines, responsive=False), True
    for lines in _lists(unfenced):
        responsive = any(_is_responsive(line) for _, line in lines)
        # Beside a fence, an ordinary Markdown list is just part of the document.
        if not fences or _has_ladder(lines) or (responsive and (not outlines or lines[0][1].startswith("- **"))):
            yield _entries(lines, responsive), False


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def unbolded(text: str) -> str:
    return text[2:-2].strip() if _is_bold(text) else text


def _is_bold(text: str) -> bool:
    return len(text) > 4 and text.startswith("**") and text.endswith("**")


def _split_fences(text: str) -> tuple[list[tuple[str, list[Line]]], list[Line]]:
    fences: list[tuple[str, list[Line]]] = []
    unfenced: list[Line] = []
    opening: re.Match[str] | None = None
    for number, line in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        fence = _FENCE.match(line)
        if not opening:
            if opening := fence:
                fences.append((opening[3].lower(), []))
            unfenced.append((number, "" if fence else line))
        elif fence and not fence[3] and fence[2].startswith(opening[2]) and len(fence[1]) < len(opening[1]) + 4:
            opening = None
        elif line.strip():
            fences[-1][1].append((number, line[min(opening.end(1), indent_of(line)) :]))
    return fences, unfenced


def _family(line: str) -> str | None:
    marker = split_marker(line.lstrip(" "))
    return marker[0] if marker else None


def _has_ladder(lines: list[Line]) -> bool:
    families = {_family(line) for _, line in lines}
    return CONCEPT in families and bool(families - {CONCEPT, BULLET, None})


def _holds_outline(tag: str, lines: list[Line]) -> bool:
    opens_with_marker = bool(lines and _family(lines[0][1]))
    if tag not in _PLAIN_TAGS:
        return opens_with_marker and any(_family(line) == ATTRIBUTE or line.lstrip()[0] == "↪" for _, line in lines)
    if _has_ladder(lines):
        return True
    return opens_with_marker and (tag == "text" or not any(_DIFF_OR_YAML.match(line) for _, line in lines))


def _lists(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of unfenced lines. A heading, a table or a new paragraph ends one."""
    run: list[Line] = []
    after_blank = False
    for number, line in lines:
        if not line.strip():
            after_blank = True
            continue
        goes_on = run and (line[0] in " \t" or _family(line) or not (after_blank or line[0] in "#|"))
        if goes_on or (_family(line) and indent_of(line) < _CODE_INDENT):
            run.append((number, line))
        elif run:
            yield run
            run = []
        after_blank = False
    if run:
        yield run


def _is_responsive(line: str) -> bool:
    if _family(line) != CONCEPT:
        return False
    content = line.strip()[2:].strip()
    return _family(content) not in (None, CONCEPT, BULLET) or (indent_of(line) >= 2 and _is_bold(content))


def _entries(lines: list[Line], responsive: bool) -> list[WrittenNode]:
    entries: list[WrittenNode] = []
    labels: dict[int, str] = {}
    for line in lines:
        indent = indent_of(line[1])
        marker = split_marker(line[1][indent:], labels.get(indent, ""))
        if marker and responsive and marker[0] == CONCEPT:
            marker = _responsive_marker(marker[2], indent // 2, labels.get(indent, ""))
        if marker:
            entries.append(WrittenNode(line, *marker))
            while labels and next(reversed(labels)) > indent:
                labels.popitem()
            labels[indent] = marker[1] or labels.get(indent, "")
        elif entries:
            entries[-1].lines.append(line)
    unit = 2 if responsive else math.gcd(*(entry.indent for entry in entries)) or 2
    for entry in entries:
        entry.depth = entry.indent // unit
        entry.text = unbolded(" ".join([entry.text, *(line.strip() for _, line in entry.lines[1:])]).strip())
    _link(entries)
    return entries


def _responsive_marker(content: str, depth: int, label_before: str) -> tuple[str, str, str]:
    marker = split_marker(content, label_before)
    if marker and marker[0] not in (CONCEPT, BULLET):
        return marker
    return CONCEPT if depth == 0 else ATTRIBUTE if _is_bold(content) else EXPLANATION, "", content


def _link(entries: list[WrittenNode]) -> None:
    path: list[WrittenNode] = []
    for entry in entries:
        while path and path[-1].depth > entry.depth:
            path.pop()
        entry.before = path[-1] if path else None
        if path and path[-1].depth == entry.depth:
            path.pop()
        if path:
            entry.parent = path[-1]
            path[-1].children.append(entry)
        path.append(entry)
