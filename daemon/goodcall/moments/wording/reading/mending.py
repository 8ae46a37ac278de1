"""Putting right the mistakes that the parser is known to make."""

from collections.abc import Callable
from dataclasses import replace

from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.word_classes import CONDITIONS, words

_TAKES_IF = words("wonder know check see ask decide tell test determine detect verify confirm prefer like love be")
_SAID_WITHOUT_IT = words("give save make keep let mean avoid prevent")


def mended(node: Node) -> Node:
    node = replace(node, children=tuple(map(mended, node.children)))
    for mend in _MENDS:
        node = mend(node)
    return node


def _condition_taken_for_object(node: Node) -> Node:
    for part in node.every("ccomp") if node.lemma not in _TAKES_IF else ():
        if next((word for word in part.words if word not in ("even", "only")), "") in CONDITIONS:
            node = node.without(part).plus(replace(part, label="advcl"))
    return node


def _adverb_of_auxiliary(node: Node) -> Node:
    """What hangs from an auxiliary would go unsaid, a "not" included."""
    for helper in node.every("aux", "auxpass"):
        if helper.children:
            node = node.without(helper).plus(replace(helper, children=()))
            node = replace(node, children=(*node.children, *helper.children))
    return node


def _unsaid_subject(node: Node) -> Node:
    """Such as "saves a request"."""
    is_bare = node.label == "ROOT" and node.tag == "VBZ" and node.in_order()[0] is node and not node.subject
    if is_bare and node.lemma in _SAID_WITHOUT_IT:
        return node.plus(node.supplied("that", "DT", "nsubj", node.at - 1))
    return node


def _unsaid_to(node: Node) -> Node:
    """Such as "the default is just block the push"."""
    deed = node.child("xcomp")
    if (
        node.lemma == "be"
        and deed
        and deed.tag == "VB"
        and not (deed.auxiliaries or deed.subject or node.child("acomp", "attr"))
    ):
        return node.without(deed).plus(deed.plus(deed.supplied("to", "TO", "aux", deed.in_order()[0].at - 1)))
    return node


def _unsaid_article(node: Node) -> Node:
    """In "add test", the test is a new one."""
    thing = node.child("dobj") if node.lemma in ("add", "create", "introduce", "have") else None
    is_bare = thing and thing.tag == "NN" and not thing.child("det", "poss", "nummod") and thing.token.readings.noun
    if thing and is_bare and not thing.token.readings.mass:
        return node.without(thing).plus(thing.plus(thing.supplied("a", "DT", "det", thing.in_order()[0].at - 1)))
    return node


_MENDS: tuple[Callable[[Node], Node], ...] = (
    _condition_taken_for_object,
    _adverb_of_auxiliary,
    _unsaid_subject,
    _unsaid_to,
    _unsaid_article,
)
