"""The rules backlog, in aria-knowledge's format. Entries that others wrote are listed too, and never reshaped."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from goodcall import clock
from goodcall.markup import markdown_text
from goodcall.style.rules.entry import MARKER, RuleEntry, id_of_wording, line_text, rule_title
from goodcall.style.text_files import bare, edit_text, in_style_of, legible, lines_of, read_text, with_paragraph

_EMPTY = "(No pending rules)"
_HEADER = "# Rules Backlog\n\nRules that await your review. See them with `goodcall rules`.\n"
_HEADING = re.compile(r"### (?:(\d{4}-\d\d-\d\d) [—–-] )?(.*)")
_EDGE = re.compile(r"#{1,3} |---\s*$")
_PROJECT = re.compile(r"\*\*Projects?(?:\(s\))?:\*\*")
_LABEL = re.compile(r"\*\*([^*]{1,30}):\*\*\s*")
_STATEMENT_LABELS = ("rule", "statement", "rule statement", "proposed rule")


@dataclass(frozen=True)
class Pending:
    entry: RuleEntry
    date: str | None
    project: str | None
    start: int  # lines of the file, counted from 0
    end: int
    statement: int | None  # None if the heading is all there is


def pending_rules(backlog: Path) -> list[Pending]:
    return _parse(lines_of(read_text(backlog)))


def stage(backlog: Path, entry: RuleEntry, project: str) -> bool:
    """Adds a rule to the backlog. Returns False if it is there already, and leaves it as the user left it."""
    block = [
        f"### {clock.now().astimezone():%Y-%m-%d} — {markdown_text(entry.title)}",
        f"**Project:** {markdown_text(project)}",
        markdown_text(entry.rule),
        entry.marker,
        *entry.details,
    ]

    def add(text: str) -> str:
        lines = lines_of(text)
        if any(item.entry.id in (entry.id, id_of_wording(entry.rule)) for item in _parse(lines)):
            return text
        if (first := _first_entry_line(lines)) is None:
            text = with_paragraph(text or _HEADER, "---")
        else:
            text = "".join(lines[:first] + [line for line in lines[first:] if bare(line) != _EMPTY])
        return with_paragraph(text, "\n".join(block))

    return edit_text(backlog, add)


def remove(backlog: Path, id: str) -> None:
    def cut(lines: list[str], item: Pending) -> None:
        was_only = len(_parse(lines)) == 1
        start, end = item.start, item.end
        if was_only:
            lines[start:end] = [in_style_of("".join(lines), _EMPTY)]
        else:
            # The blank line that was put before it goes too.
            del lines[start - (not bare(lines[start - 1])) : end]

    _change(backlog, id, cut)


def reword(backlog: Path, id: str, rule: str) -> None:
    def replace(lines: list[str], item: Pending) -> None:
        text = "".join(lines)
        statement = markdown_text(rule)
        if not any(MARKER.fullmatch(bare(line)) for line in lines[item.start : item.end]):
            statement += f"\n{item.entry.marker}"  # or its id would change with its wording
        dated = f"{item.date} — " if item.date else ""
        lines[item.start] = in_style_of(text, f"### {dated}{markdown_text(rule_title(rule))}")
        if item.statement is None:
            lines.insert(item.start + 1, in_style_of(text, statement))
        else:
            lines[item.statement] = in_style_of(text, statement)

    _change(backlog, id, replace)


def _change(backlog: Path, id: str, change: Callable[[list[str], Pending], None]) -> None:
    def apply(text: str) -> str:
        lines = lines_of(text)
        if item := next((item for item in _parse(lines) if item.entry.id == id), None):
            change(lines, item)
        return "".join(lines)

    if backlog.exists():
        edit_text(backlog, apply)


def _first_entry_line(lines: list[str]) -> int | None:
    return next((number + 1 for number, line in enumerate(lines) if bare(line) == "---"), None)


def _parse(lines: list[str]) -> list[Pending]:
    first = _first_entry_line(lines)
    if first is None:
        return []
    edges = [number for number in range(first, len(lines)) if _EDGE.match(lines[number])]
    return [
        _read_entry(lines, start, end)
        for start, end in zip(edges, [*edges[1:], len(lines)], strict=False)
        if _HEADING.match(bare(lines[start]))
    ]


def _read_entry(lines: list[str], start: int, end: int) -> Pending:
    body = {number: legible(bare(lines[number])) for number in range(start + 1, end) if bare(lines[number])}
    heading = _HEADING.match(bare(lines[start]))
    assert heading
    marker = next((found[1] for line in body.values() if (found := MARKER.fullmatch(line))), None)
    project = next((line_text(_PROJECT.sub("", line)) for line in body.values() if _PROJECT.match(line)), None)
    statement = next((number for number, line in body.items() if _is_statement(line)), None)
    rule = line_text(heading[2] if statement is None else _LABEL.sub("", body[statement], count=1))
    details = tuple(
        line
        for number, line in body.items()
        if number != statement and not (MARKER.fullmatch(line) or _PROJECT.match(line))
    )
    entry = RuleEntry(marker or id_of_wording(rule), rule, details)
    return Pending(entry, heading[1], project, start, max(body, default=start) + 1, statement)


def _is_statement(line: str) -> bool:
    if label := _LABEL.match(line):
        return label[1].lower() in _STATEMENT_LABELS
    return not line.startswith(("- [", "<!--"))
