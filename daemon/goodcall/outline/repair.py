"""Turning any tree into one that keeps every rule, with none of its words lost."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby

from goodcall.outline.labels import CONNECTIVE, UNTITLED, capitalized, openings, property_names, splits, without_count
from goodcall.outline.markers import LETTERS, NUMERALS, marker_for, split_marker
from goodcall.outline.reading import unbolded
from goodcall.outline.text_rules import is_chain, text_problems
from goodcall.outline.tree import Node, Role, walk
from goodcall.terminal import one_line

AsRead = Callable[[int, str, str], str]
"""What a reader makes of a text once it is written at a depth after a marker. Wrapping can cut one word into two."""

_LABEL_WORDS = {"concept": 3, "attribute": 4}
_ENUMERATOR_LABEL_WORDS = 5
_MOST_RELABELLED = 6
_SEMICOLON = re.compile(r"(`[^`]*+`)|; ([a-z](?=[a-z]*+ ))?")
_ARROW = re.compile(r"(`[^`]*+`)|→")


def repair(forest: Iterable[Node], as_read: AsRead = lambda depth, marker, text: text) -> list[Node]:
    tops = _tidied(verbatim_at_top(forest), at_top=True)
    return [top if top.role == "verbatim" else _repaired_concept(top, as_read) for top in tops]


def verbatim_at_top(nodes: Iterable[Node]) -> Iterator[Node]:
    """Cuts each tree at its verbatim leaves. What follows one goes on below a repeat of its ancestors."""
    for each in nodes:
        if each.role == "verbatim" or not each.children:
            yield each
            continue
        runs = groupby(verbatim_at_top(each.children), lambda piece: piece.role == "verbatim")
        for index, (is_verbatim, run) in enumerate(runs):
            if is_verbatim and index == 0:
                yield replace(each, children=())
            yield from run if is_verbatim else [replace(each, children=tuple(run))]


def _tidied(nodes: Iterable[Node], at_top: bool = False) -> Iterator[Node]:
    for each in nodes:
        if each.role == "verbatim":
            yield Node("verbatim", each.text)
        elif text := one_line(each.text):
            role: Role = "concept" if at_top else "part" if each.role == "concept" else each.role
            yield Node(role, text, tuple(_tidied(each.children)))
        else:
            yield from _tidied(each.children, at_top)


def _repaired_concept(concept: Node, as_read: AsRead) -> Node:
    for attempt, labels_from in _ever_more_labelled(concept):
        repaired = _Pass(as_read, labels_from).place(attempt, 0, 0)
        below = list(walk(repaired.children))
        if sum(map(_is_leaf_explanation, below)) <= sum(each.role != "explanation" for each in below):
            break
    return repaired


def _ever_more_labelled(concept: Node) -> Iterator[tuple[Node, float]]:
    """Explanations may not be the majority. Giving each a label of its own always ends that, so it is tried last."""
    yield concept, math.inf
    children = list(concept.children)
    sizes = {
        index: sum(len(each.text) for each in child.children)
        for index, child in enumerate(children)
        if child.role == "attribute" and child.children and all(map(_is_leaf_explanation, child.children))
    }
    for index in sorted(sizes, key=sizes.__getitem__)[:_MOST_RELABELLED]:
        parts = tuple(replace(each, role="part") for each in children[index].children)
        children[index] = replace(children[index], children=parts)
        yield replace(concept, children=tuple(children)), math.inf
    yield replace(concept, children=tuple(children)), 2
    yield concept, 1


def _is_leaf_explanation(node: Node) -> bool:
    return node.role == "explanation" and not node.children


@dataclass(frozen=True)
class _Pass:
    as_read: AsRead
    labels_from: float  # the depth from which an explanation needs a label to itself

    def place(self, node: Node, depth: int, position: int) -> Node:
        marker = marker_for(node.role, depth, position)
        shortened = node.role != "explanation" and not self._fits(node.text, depth, marker)
        if node.role == "explanation":
            node = replace(node, text=self._unchained(node.text, depth))
        elif shortened:
            node = self._shortened(node, depth, marker)
        placed: list[Node] = []
        position = 0
        for child in _grouped(self._siblings(node, depth + 1, shortened)):
            placed.append(self.place(child, depth + 1, position))
            position += child.role != "explanation"
        return replace(node, children=tuple(placed))

    def _read(self, text: str, depth: int, marker: str) -> str:
        return unbolded(self.as_read(depth, marker, text))

    def _fits(self, text: str, depth: int, marker: str) -> bool:
        # Stricter than our linter about addresses and quotations, so that other linters of the format agree.
        read = self._read(text, depth, marker).replace("://", ":..")
        family, _, _ = split_marker(f"{marker} ") or ("", "", "")
        return not CONNECTIVE.search(read) and not any(text_problems(family, depth, read))

    def _shortened(self, node: Node, depth: int, marker: str) -> Node:
        most_words = _LABEL_WORDS.get(node.role, _ENUMERATOR_LABEL_WORDS)
        labels = openings(node.text, most_words)
        if depth == 0:
            labels = map(capitalized, openings(without_count(node.text), most_words))
        elif node.role == "attribute":
            labels = chain(property_names(node.text), labels)
        choices = (*splits(node.text), *((label, node.text) for label in labels))
        fitting = (choice for choice in choices if self._fits(choice[0], depth, marker))
        label, rest = next(fitting, (UNTITLED, node.text))
        return Node(node.role, label, (Node("explanation", rest), *node.children))

    def _unchained(self, text: str, depth: int) -> str:
        if is_chain(self._read(text, depth, "↪")):
            text = _SEMICOLON.sub(lambda found: found[1] or f". {(found[2] or '').upper()}", text)
        if is_chain(self._read(text, depth, "↪")):
            text = _ARROW.sub(lambda found: found[1] or "->", text)
        if is_chain(self._read(text, depth, "↪")):
            text = text.replace(";", ",").replace("→", "->")
        return text

    def _siblings(self, parent: Node, depth: int, shortened: bool) -> list[Node]:
        """The children, with one role for all that cannot stay explanations."""
        children = parent.children
        owns_first = shortened or sum(map(_is_leaf_explanation, children)) == 1
        owns_first &= parent.role not in ("concept", "explanation")
        stays = [self._may_explain(child, index, depth, owns_first) for index, child in enumerate(children)]
        roles = [child.role for child in children if child.role != "explanation"]
        role: Role = roles[0] if roles else "part"
        if role == "attribute":
            first = stays.index(False)
            named = all(self._is_attribute(child, parent, depth) for child in children[first:])
            role = "attribute" if named else "part"
        return [child if stay else replace(child, role=role) for child, stay in zip(children, stays, strict=True)]

    def _may_explain(self, child: Node, index: int, depth: int, owns_first: bool) -> bool:
        if child.role != "explanation":
            return False
        if child.children:
            return index == 0
        return depth < self.labels_from or (index == 0 and owns_first)

    def _is_attribute(self, child: Node, parent: Node, depth: int) -> bool:
        if child.role != "attribute" or parent.role == "attribute":
            return False
        if depth > 1:
            return True
        labelled = child if self._fits(child.text, depth, "▸") else self._shortened(child, depth, "▸")
        return self._read(labelled.text, depth, "▸") != self._read(parent.text, 0, "-")


def _grouped(siblings: Sequence[Node]) -> Sequence[Node]:
    """Labels run out after ten numerals or 23 letters, so a longer list is cut into numbered groups."""
    places = [index for index, each in enumerate(siblings) if each.role in ("step", "part")]
    role = siblings[places[0]].role if places else "part"
    most = size = len(NUMERALS if role == "step" else LETTERS)
    if len(places) <= most:
        return siblings
    while len(places) > size * most:
        size *= most
    size = math.ceil(len(places) / math.ceil(len(places) / size))  # evenly, so that no group is left with one
    edges = [*places[::size], len(siblings)]
    groups = list(siblings[: places[0]])
    for number, first in enumerate(range(0, len(places), size)):
        name = f"{'Steps' if role == 'step' else 'Items'} {first + 1}–{min(first + size, len(places))}"
        groups.append(Node(role, name, tuple(siblings[edges[number] : edges[number + 1]])))
    return groups
