"""Prose to outline, without a model. Every word comes from the text, and none is left out."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from goodcall.outline.carve_outs import why_untouched
from goodcall.outline.document import Section, read_markdown
from goodcall.outline.labels import UNTITLED
from goodcall.outline.markers import LOWER_LETTER
from goodcall.outline.text_rules import word_cap
from goodcall.outline.tree import Node, Role, node, walk


def reason_to_leave(text: str, outline: list[Node]) -> str | None:
    """What `text` is, if it should pass through as it stands. `outline` is its built-in outline."""
    if reason := why_untouched(text):
        return reason
    prose = [each for each in walk(outline) if each.role != "verbatim"]
    if not prose:
        return "only code, tables, warnings or fixed fields"
    return "a single fact" if len(prose) <= 2 and not text.lstrip().startswith("#") else None


def outline_of(text: str) -> list[Node]:
    root = read_markdown(text)
    has_summary = any(section.title.lower() == "summary" for section in root.sections)
    first_prose = next((index for index, each in enumerate(root.nodes) if each.role != "verbatim"), len(root.nodes))
    forest, opening = root.nodes[:first_prose], root.nodes[first_prose:]
    if root.sections and all(section.is_numbered for section in root.sections):
        opening, root.sections = [*opening, *(section_node(section, 1) for section in root.sections)], []
    if opening:
        forest.append(
            node("concept", "Overview" if has_summary else "Summary", _with_attributes_kept(arranged(opening, 1)))
        )
    return forest + [section_node(section, 0) for section in root.sections]


def section_node(section: Section, depth: int) -> Node:
    own = arranged(section.nodes, depth + 1)
    children = [*own, *(section_node(each, depth + 1) for each in section.sections)]
    role: Role = "concept" if depth == 0 else "step" if section.is_numbered else "attribute"
    return node(role, section.title, children if role == "attribute" else _with_attributes_kept(children))


def _with_attributes_kept(nodes: list[Node]) -> list[Node]:
    """Puts what stands beside attributes below one of its own, or they would all have to become letters."""
    if not any(each.role == "attribute" for each in nodes):
        return nodes
    kept: list[Node] = []
    for is_attribute, group in groupby(nodes, lambda each: each.role == "attribute"):
        run = list(group)
        prose = [each for each in run if each.role != "verbatim"]
        if is_attribute or not prose:
            kept += run
        elif not kept and len(run) == 1 and not run[0].children:
            kept.append(replace(run[0], role="explanation"))
        else:
            name = "Steps" if prose[0].role == "step" else UNTITLED if kept else "Overview"
            kept.append(node("attribute", name, arranged(run, 2)))
    return kept


def arranged(nodes: Iterable[Node], depth: int) -> list[Node]:
    """Fits roles to depth: deep enumerators hold only a few words, so whole sentences there become explanations."""
    placed = [replace(each, children=tuple(arranged(each.children, depth + 1))) for each in nodes]
    placed = _with_steps_apart(placed)
    cap = word_cap(LOWER_LETTER, depth)
    prose = [each for each in placed if each.role != "verbatim"]
    if cap and all(each.role == "part" and not each.children and len(each.text.split()) > cap for each in prose):
        return [each if each.role == "verbatim" else replace(each, role="explanation") for each in placed]
    return placed


def _with_steps_apart(nodes: list[Node]) -> list[Node]:
    """Siblings share one kind of marker, but a remark after the steps must not become the last step."""
    runs = [(is_step, list(run)) for is_step, run in groupby(nodes, lambda each: each.role == "step")]
    if not any(each.role == "part" for each in nodes) or not any(is_step for is_step, _ in runs):
        return nodes
    if len(runs) == 2 and runs[0][0] and not any(each.children for each in runs[1][1]):
        return [replace(each, role="explanation") if each.role == "part" else each for each in nodes]
    return [each for is_step, run in runs for each in ([node("part", "Steps", run)] if is_step else run)]
