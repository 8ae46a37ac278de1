"""Putting a noun where a clause only says "it" or "this"."""

from dataclasses import replace

from goodcall.moments.wording.pairing.surroundings import Pair
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.reading.stand_ins import Name
from goodcall.moments.wording.saying.nouns import is_noun
from goodcall.moments.wording.word_classes import DONE_BY_CODE, POINTERS, words
from goodcall.privacy.vocabulary.inflection import gerund

_DONE_TO_CHANGES = words("split revert undo merge move keep ship limit simplify test put leave restrict remove drop")
_CLEAR_ALONE = words("cache retry mock squash batch poll rebase force-push hard-code hardcode memoize inline paginate")
_OPERATIONS = words("call request operation job query write response result upload payment task")
_REPLACING = words("use switch add try go introduce replace change make create build write")


def resolved(pair: Pair) -> Pair:
    """The clause that comes first may point at the agent's work; the second, at the first."""
    if completed := _with_object_from_reason(pair):
        return completed
    if pair.reason_is_first:
        reason = _named(pair.reason, opens_turn=pair.opens_turn)
        return pair._replace(reason=reason, decision=_named(pair.decision, before=reason))
    decision = _named(pair.decision, opens_turn=pair.opens_turn)
    if pair.tie == "remark" and not pair.decision.topic:
        return pair._replace(decision=decision, reason=decision)
    if pair.tie == "case" and pair.reason.node.doer in ("this", "that"):
        pair = pair._replace(reason=_named(pair.reason, opens_turn=pair.opens_turn))
    elif pair.decision.kind == "spare" and (subject := pair.reason.node.subject) and subject.words == ["this"]:
        if pair.reason.node.lemma in DONE_BY_CODE | {"run"}:
            pair = pair._replace(reason=_called(pair.reason, subject, "the code"))
    elif pair.tie == "ground" and (pointer := _complaint_about_the_old(pair)):
        pair = pair._replace(reason=_called(pair.reason, pointer, "the existing approach"))
    return pair._replace(decision=decision)


def _with_object_from_reason(pair: Pair) -> Pair | None:
    """In "don't retry, the call is not safe so we would pay twice", it is that call that is not to be retried."""
    act, fact, harm = pair.decision.node, pair.reason.node, pair.sequel
    thing, quality = fact.subject, fact.child("acomp")
    if not (pair.decision.refuses and act.lemma in _CLEAR_ALONE and set(act.words[1:]) <= {"it", "there", "here"}):
        return None
    if not (thing and quality and thing.lemma in _OPERATIONS and harm and harm.joint == "so"):
        return None
    if pair.reason.force != "firm" or thing.is_plural or fact.lemma != "be":
        return None
    that, article = fact.supplied("that", "WDT", "nsubj", thing.at), fact.supplied("a", "DT", "det", thing.at - 1)
    described = replace(
        thing, label="dobj", children=(article, replace(fact.swapping(thing, that), label="relcl").moved(1))
    )
    decision = pair.decision._replace(node=replace(act, children=(described.moved(100),)))
    if harm.node.doer == "we" and harm.node.lemma in DONE_BY_CODE and "would" in harm.node.auxiliaries:
        harm = _called(harm, harm.node.every("nsubj")[0], gerund(act.lemma))
    return pair._replace(decision=decision, reason=harm, sequel=None)


def _complaint_about_the_old(pair: Pair) -> Node | None:
    """In "switch to a set, this is too slow", the set is not what is slow."""
    act, fact = pair.decision, pair.reason.node
    if act.kind != "act" or act.refuses or act.node.lemma not in _REPLACING or fact.doer not in ("it", "this", "that"):
        return None
    is_complaint = fact.is_troubling and not fact.denies and not {"will", "would"} & set(fact.auxiliaries)
    return fact.subject if is_complaint and fact.lemma in ("be", "seem", "feel", "get", "take", "look") else None


def _named(move: Move, *, before: Move | None = None, opens_turn: bool = False) -> Move:
    pointer, node = _pointer(move), move.node
    if not pointer or pointer.children:
        return move
    thing = _topic(before) if before else None
    is_alone = sum(word in POINTERS for word in node.words) == 1 and node.lemma != "happen"
    if thing and is_alone and pointer.is_plural == thing.is_plural and pointer.word not in ("this", "that"):
        return _swapped(move, pointer, thing)
    if pointer.label == "dobj" and node.lemma in _CLEAR_ALONE and move.kind == "act" and not move.plain:
        return move._replace(node=node.without(pointer))
    if pointer.is_plural or not opens_turn:
        return move
    if pointer.word == "it":
        return _called(move, pointer, "the code") if pointer.label == "nsubj" and node.lemma in DONE_BY_CODE else move
    is_change = node.lemma in _DONE_TO_CHANGES if pointer.label == "dobj" else node.lemma != "be"
    return _called(move, pointer, "the change") if is_change else move


def _called(move: Move, pointer: Node, said: str) -> Move:
    token = pointer.token._replace(kind="name", text="", name=Name(said, vague=True, pointed_at=True))
    return _swapped(move, pointer, replace(pointer, token=token, tag="NN"))


def _swapped(move: Move, pointer: Node, thing: Node) -> Move:
    plain = move.plain and move.plain.swapping(pointer, thing)
    return move._replace(node=move.node.swapping(pointer, thing), plain=plain)


def _pointer(move: Move) -> Node | None:
    node = move.node
    main = node if move.kind in ("spare", "want") and not node.is_verb else node.subject or node.child("dobj")
    if not main and node.lemma in ("make", "keep") and (result := node.child("ccomp")):  # "make this optional"
        main = result.subject
    return main if main and main.word in POINTERS else None


def _is_indefinite(thing: Node, clause: Node) -> bool:
    return bool(thing.having("no", "any", "every") or (clause.is_negated and thing.having("a", "an")))


def _topic(move: Move) -> Node | None:
    """What a clause is about, if it names just one thing that "it" could be."""
    node = move.node
    named = [part for part in (node.subject, node.child("dobj")) if part and (part.is_name or is_noun(part))]
    has_rival = any(part.label == "pobj" and part.having("the") for part in node.without(*named).walk())
    if len(named) != 1 or has_rival or node.child("ccomp", "xcomp", "conj", "advcl") or _is_indefinite(named[0], node):
        return None
    if not move.is_directive and (move.force == "asked" or (named[0].label == "dobj" and move.force != "firm")):
        return None
    return named[0].without(*named[0].every("relcl", "acl"))
