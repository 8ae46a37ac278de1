"""The moves of questions, most of which propose or doubt something."""

from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.reading.statements import act_of, advice, bare_verb, complement, object_of, spared
from goodcall.moments.wording.word_classes import CONDITIONS

_ASKING_WORDS = ("WRB", "WP", "WDT")


def question_move(node: Node, *, wondering: bool) -> Move | None:
    opening = node.words[:2]
    if opening[0] == "why":
        return _why(node.without(node.in_order()[0])) if node.word != "why" else None
    if opening in (["what", "if"], ["how", "about"], ["what", "about"]):
        return _what_if(node)
    if not node.subject:
        return None
    if doubt := _what_for(node):
        return doubt
    conditions = [part for part in node.every("advcl") if part.words[0] in CONDITIONS]
    if any(part.tag in _ASKING_WORDS for part in node.without(*conditions).in_order() if part.at < node.at):
        if conditions and node.without(*conditions).words in (["what", "happens"], ["what", "would", "happen"]):
            return Move("case", conditions[0].without(conditions[0].in_order()[0]))
        return Move("case", node, "asked") if conditions else None
    if node.lemma == "need" and node.doer in ("we", "you") and not node.is_negated:
        needless = complement(node) or node.child("dobj")
        return _doubted(node, needless) if needless and "or" not in node.words else None
    return _yes_or_no(node, wondering=wondering)


def _what_for(node: Node) -> Move | None:
    """Such as "what is the point of the wrapper", and "is there a reason why it polls"."""
    noun = next((part for part in node.children if part.word in ("point", "purpose", "reason")), None)
    if not noun or node.lemma != "be" or node.is_negated:
        return None
    if noun.word != "reason":
        needless = object_of(noun, "of", "in")
        return _doubted(node, needless) if needless else None
    inner = noun.child("relcl", "acl")
    return (
        _why(inner.without(inner.having("why", "that"))) if inner and inner.subject and node.doer == "there" else None
    )


def _what_if(node: Node) -> Move | None:
    inner = next((part for part in node.walk() if part.is_verb), None)
    thing = next((part for part in node.walk() if part.label == "pobj"), None)
    if not inner and thing and thing.words[0] in ("a", "an") and len(thing.words) == len(node.words) - 2:
        return Move("want", thing, "tentative")
    if not inner or len(inner.words) < len(node.words) - 2:
        return None
    inner = inner.without(*node.in_order()[:2])
    return act_of(inner, "tentative") if inner.doer in ("we", "") else Move("case", inner)


def _doubted(question: Node, needless: Node) -> Move:
    for part in question.every("advcl"):
        needless = needless.plus(part)
    return Move("spare", bare_verb(needless) if needless.is_verb else needless, "asked")


def _why(node: Node) -> Move | None:
    if node.is_negated and node.doer in ("", "we", "you") and node.tag == "VB" and "did" not in node.auxiliaries:
        return act_of(node.without(node.child("neg")), "tentative")
    if node.lemma == "need" and node.doer in ("we", "you") and (needless := node.child("dobj", "xcomp")):
        return _doubted(node, needless)
    if not node.subject and not node.denies and (node.tag == "VB" or node.words[0] in ("a", "an", "another")):
        return spared(node, "asked")  # "why copy the struct?"
    return Move("why", node, "asked") if node.subject else None


def _yes_or_no(node: Node, *, wondering: bool) -> Move | None:
    first = (node.auxiliaries or [node.word])[0]
    negation = node.child("neg")
    # "Can't we log it?" asks for logging. "Can we not log it?" may ask for either.
    expects_yes = bool(negation and node.subject and negation.at < node.subject.at)
    if negation and not expects_yes and node.words[node.words.index(negation.word) + 1 :][:1] != ["just"]:
        return None
    if any(join.word == "or" for join in node.every("cc")):
        return None
    plain = node.without(negation)
    if node.doer in ("we", "you") and first in ("can", "could", "should", "shall"):
        move = act_of(plain, "tentative" if first != "should" or negation or wondering else "asked")
        return move and move._replace(force="firm") if node.doer == "you" else move
    move = advice(plain)
    if move:
        return move._replace(force="tentative" if negation or move.kind == "act" else "asked")
    if negation:
        return Move("claim", plain, "tentative")
    return Move("claim", plain, "asked")
