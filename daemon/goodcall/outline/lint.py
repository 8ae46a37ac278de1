"""The linter. Hooks load it on every turn, so it imports only light parts of the standard library."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from goodcall.outline import markers
from goodcall.outline.markers import ATTRIBUTE, CONCEPT, ENUMERATORS, EXPLANATION
from goodcall.outline.reading import WrittenNode, indent_of, read_outlines
from goodcall.outline.text_rules import is_comma_list, text_problems
from goodcall.outline.width import DEFAULT_WIDTH

ADVISORY_RULE = "R17"

_LADDER = (
    ((CONCEPT,), "a top-level node is a concept. Mark it with -, or indent it below one"),
    (
        (ATTRIBUTE, EXPLANATION, markers.UPPER_ROMAN, markers.UPPER_LETTER),
        "wrong marker directly below a concept. Use ▸, I., A. or ↪",
    ),
    (
        (ATTRIBUTE, EXPLANATION, markers.LOWER_ROMAN, markers.LOWER_LETTER),
        "wrong marker this deep. Use ▸, i., a. or ↪",
    ),
)


class Violation(NamedTuple):
    line: int
    rule: str
    message: str  # never holds the outline's own text


def lint(text: str, width: int = DEFAULT_WIDTH, *, advisory: bool = False) -> list[Violation]:
    """What every outline in `text` breaks, by line. Text without an outline breaks nothing."""
    found: list[Violation] = []
    for entries, is_block in read_outlines(text):
        found += _skipped_depths(entries)
        found += _surplus_explanations(entries)
        for entry in entries:
            problems = (*_place_problems(entry), *text_problems(entry.family, entry.depth, entry.text))
            found += (Violation(entry.line, *problem) for problem in problems)
            found += _mixed_children(entry)
            if is_block:
                found += _wrapping(entry, width)
            if advisory and _is_leaf_explanation(entry) and is_comma_list(entry.text):
                message = "this explanation may hide a list. If it does, make each item an enumerator"
                found.append(Violation(entry.line, ADVISORY_RULE, message))
    return sorted(found, key=lambda violation: (violation.line, int(violation.rule[1:])))


def has_outline(text: str) -> bool:
    """Whether `text` holds an outline that uses the ladder, and not just an ordinary list."""
    plain = (CONCEPT, markers.BULLET)
    return any(entry.family not in plain and entry.parent for entries, _ in read_outlines(text) for entry in entries)


def _is_leaf_explanation(entry: WrittenNode) -> bool:
    return entry.family == EXPLANATION and not entry.children


def _place_problems(entry: WrittenNode) -> Iterator[tuple[str, str]]:
    parent, before = entry.parent, entry.before
    allowed, advice = _LADDER[min(entry.depth, 2)]
    if entry.family not in allowed:
        yield "R1", advice
    if entry.family == EXPLANATION and entry.children and before and before.depth == entry.depth:
        yield "R4", "a ↪ with children previews them, so it comes first. Move it above its siblings, or make it a leaf"
    if entry.family == ATTRIBUTE and parent:
        if parent.family == ATTRIBUTE:
            yield "R8", "an attribute directly below an attribute. Make it an enumerator, or put one between them"
        if entry.depth == 1 and parent.family == CONCEPT and parent.text == entry.text:
            yield "R13", "this attribute repeats its concept. Name a property of the concept, or remove the level"
    follows_attribute = before and before.family == ATTRIBUTE and before.depth == entry.depth
    if follows_attribute and entry.family in (*ENUMERATORS, EXPLANATION):
        yield "R16", "this node is level with the attribute above it. Indent it one step, or move it before that ▸"


def _skipped_depths(entries: list[WrittenNode]) -> Iterator[Violation]:
    for above, entry in pairwise(entries):
        if (jump := entry.depth - above.depth) > 1:
            yield Violation(entry.line, "R2", f"{jump} levels below the node above. Indent one step at a time")


def _surplus_explanations(entries: list[WrittenNode]) -> Iterator[Violation]:
    tops = [index for index, entry in enumerate(entries) if entry.depth == 0]
    for start, end in pairwise([*tops, len(entries)]):
        below = entries[start + 1 : end]
        leaves = [entry for entry in below if _is_leaf_explanation(entry)]
        structural = sum(entry.family != EXPLANATION for entry in below)
        if len(leaves) > structural and entries[start].family == CONCEPT:
            counts = f"more explanations ({len(leaves)}) than other nodes ({structural}) below this concept"
            yield Violation(leaves[0].line, "R5", f"{counts}. Put each below a ▸ or an enumerator that names it")


def _mixed_children(entry: WrittenNode) -> Iterator[Violation]:
    structural = [child for child in entry.children if child.family != EXPLANATION]
    if len({child.family for child in structural}) > 1:
        for child in structural:
            yield Violation(child.line, "R6", "siblings mix markers. Use only ▸, only numerals or only letters")


def _wrapping(entry: WrittenNode, width: int) -> Iterator[Violation]:
    for number, line in entry.lines:
        if len(line) > width:
            yield Violation(number, "R11", f"{len(line)} characters, over the width of {width}. Split or wrap the node")
        if indent_of(line) != entry.indent:
            yield Violation(number, "R11", f"a wrapped line starts below its marker. Indent it {entry.indent} spaces")
