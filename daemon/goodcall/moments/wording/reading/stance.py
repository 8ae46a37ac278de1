"""A clause's move, with the force that its hedges and wrappers such as "I think" give it."""

from goodcall.moments.wording.reading.moves import Force, Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.reading.questions import question_move
from goodcall.moments.wording.reading.statements import object_of, statement_move
from goodcall.moments.wording.word_classes import words

_BELIEVING = words("think guess feel believe suspect assume suppose reckon bet")
_NOTICING = words("notice realize realise mean know remember note")
_POINTS = words("issue problem thing point concern catch reason risk worry")
_SOFTENERS = ("maybe", "perhaps", "possibly")


def unwrapped(node: Node) -> tuple[Node, list[Node]]:
    """The clause inside "I think" or "the problem is that", and those wrappers, outermost first."""
    inner = node.child("ccomp", "advcl" if node.lemma in ("seem", "look", "sound", "feel") else "ccomp")
    if not inner or inner.at < node.at or not _is_wrapper(node, inner):
        return node, []
    deepest, wrappers = unwrapped(inner)
    return deepest, [node, *wrappers]


def _is_wrapper(node: Node, inner: Node) -> bool:
    doer = node.subject.lemma if node.subject else ""
    if node.lemma in ("seem", "look", "sound", "feel") and doer in ("", "it"):
        return inner.words[0] not in ("if", "when", "because")
    if node.lemma == "wonder":
        return inner.words[0] in ("if", "whether", "why")
    if inner.opens_with_question_word and inner.words[0] != "when":
        return False
    if node.lemma == "be":
        return doer in _POINTS and not node.is_negated and not node.child("attr", "acomp")
    if node.lemma in _NOTICING:
        return doer in ("", "i", "we") and not node.is_negated
    return (
        node.lemma in _BELIEVING
        and doer in ("i", "")
        and node.tag != "VBD"
        and bool(doer or node.tag == "VBP")
        and not node.child("auxpass")
        and "have" not in node.auxiliaries
    )


def move_of(clause: Node, *, asked: bool, leading: bool) -> Move | None:
    """`asked`: a question mark follows the clause. `leading`: a tag such as "right?" does."""
    node, wrappers = unwrapped(clause)
    verbs = {wrapper.lemma for wrapper in wrappers}
    if wrappers:
        if any(wrapper.child("conj", "dobj") or len(wrapper.every("advcl", "ccomp")) > 1 for wrapper in wrappers):
            return None
        for part in (part for wrapper in wrappers for part in wrapper.every("advcl") if part.at < wrapper.at):
            node = node.plus(part)
    node = node.without(*(mark for mark in node.every("mark") if wrappers or mark.word == "that"))
    if denials := [wrapper.child("neg") for wrapper in wrappers if wrapper.is_negated]:
        if node.is_negated or denials[0] is None or denials[1:] or "because" in node.words:
            return None
        node = node.plus(denials[0])
    softener = node.having(*_SOFTENERS)
    node = node.without(softener)
    force: Force = "firm"
    if leading or softener or verbs & {"guess", "suspect", "assume", "suppose", "seem", "look", "sound"}:
        force = "tentative"
    elif verbs & _BELIEVING:
        force = "advised"
    is_question = _is_inverted(node) or "wonder" in verbs or node.in_order()[0].word in ("why", "what", "how")
    if is_question and not leading:
        return question_move(node, wondering="wonder" in verbs)
    move = statement_move(node)
    if not move:
        return None
    force = "tentative" if asked else force
    return move._replace(
        force=move.force if force == "firm" or move.force == "tentative" else force,
        plain=node if node.subject and (move.is_directive or move.node.doer != "there") else None,
        topic=next(filter(None, map(_topic, wrappers)), None),
    )


def _topic(wrapper: Node) -> Node | None:
    subject = wrapper.subject
    return object_of(subject, "with") if subject and subject.lemma in ("problem", "issue") else None


def _is_inverted(node: Node) -> bool:
    first = node.child("aux", "auxpass") or node
    return bool(node.subject and first.at < node.subject.at)
