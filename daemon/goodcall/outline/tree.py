"""The outline as data. Markers are not in it: the renderer picks them by role and depth."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

TREE_VERSION = 1

Role = Literal["concept", "attribute", "step", "part", "explanation", "verbatim"]
"""Steps are ordered and parts are not. Verbatim text, such as code or a warning, stands between concepts, untouched."""


@dataclass(frozen=True)
class Node:
    role: Role
    text: str
    children: tuple["Node", ...] = ()


def node(role: Role, text: str, children: Iterable[Node | None] = ()) -> Node:
    """A node, without the children that are missing or blank."""
    return Node(role, text, tuple(child for child in children if child and (child.text.strip() or child.children)))


def explained(role: Role, text: str, *sentences: str) -> Node:
    return node(role, text, (Node("explanation", sentence) for sentence in sentences))


def branch(name: str, children: Iterable[Node | None]) -> Node | None:
    """A preset's attribute, which is left out when the source gives it nothing to hold."""
    attribute = node("attribute", name, children)
    return attribute if attribute.children else None


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for each in nodes:
        yield each
        yield from walk(each.children)


def as_json(forest: Iterable[Node]) -> dict[str, object]:
    return {"v": TREE_VERSION, "nodes": [_fields(each) for each in forest]}


def _fields(each: Node) -> dict[str, object]:
    return {"role": each.role, "text": each.text, "children": [_fields(child) for child in each.children]}
