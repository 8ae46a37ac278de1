"""The second sentence of an entry: why."""

from dataclasses import replace

from goodcall.moments.wording.pairing.surroundings import Pair
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.reading.tokens import Token
from goodcall.moments.wording.saying.clauses import embedded_question, statement, verb_phrase
from goodcall.moments.wording.saying.summaries import remarked_on, thing
from goodcall.moments.wording.saying.telling import Telling, insist

_OPENINGS = {
    "benefit": "that way ,", "otherwise": "otherwise ,", "result": "as a result ,", "contrast": "however ,",
    "case": "in that case ,",
}  # fmt: skip


def reason(pair: Pair, telling: Telling) -> list[str]:
    move = pair.reason
    telling.was_averted = pair.decision.refuses and pair.tie == "ground"
    if pair.tie == "aim":
        if move.kind == "act" and not move.refuses and telling.takes("gerund", move.node):
            return ["the", "point", "was", *verb_phrase(move.node, telling, "gerund")]
        return ["the", "aim", "was", *_aim(move, telling)]
    if move.kind == "case":
        return ["the", "open", "question", "was", *embedded_question(move.node, telling)]
    if pair.tie == "remark" and not move.topic:
        move = move._replace(node=_with_pronoun(move.node), plain=None)
    opening = _OPENINGS.get(pair.tie, "") if pair.tie != "case" or move.force == "firm" else ""
    if pair.tie == "otherwise" and not pair.decision.refuses and telling.takes("without that", move.node):
        opening = "without that ,"
    if _is_what_was_cured(pair):
        opening = "as things stood ,"
    said = [*opening.split(), *_ground(move, pair, telling)]
    if pair.sequel:
        telling.known |= {"that"}
        said += [
            ",",
            pair.sequel.joint,
            *statement(pair.sequel.node, telling, mood="supposed" if "would" in said else "told"),
        ]
    return said


def _is_what_was_cured(pair: Pair) -> bool:
    """In "a long line will hang it, so split on commas", the splitting is not what would hang it."""
    act, harm = pair.decision, pair.reason.node
    is_cure = pair.tie == "ground" and pair.reason_is_first and act.kind == "act" and not act.refuses
    return is_cure and harm.is_troubling and bool({"will", "would"} & set(harm.auxiliaries))


def _aim(move: Move, telling: Telling) -> list[str]:
    telling.may_cut = not move.refuses
    if move.kind == "want":
        return [*(["to", "avoid"] if move.refuses else []), *thing(move.node, telling)]
    insist(move.kind == "act", "not an aim")
    if move.refuses:
        return ["to", "avoid", *verb_phrase(move.node, telling, "gerund")]
    return ["to", *verb_phrase(move.node, telling, "base")]


def _ground(move: Move, pair: Pair, telling: Telling) -> list[str]:
    node = move.plain or move.node
    if pair.tie in ("otherwise", "benefit"):
        return statement(node, telling, mood="supposed")
    is_hedged = not {"may", "might", "could", "probably", "seem", "seems"}.isdisjoint(node.words)
    if move.force == "firm" or move.is_directive or is_hedged:
        return statement(node, telling)
    if move.force == "asked":
        return ["the", "question", "was", "whether", *statement(node, telling)]
    if pair.tie == "case" or (node.is_troubling and pair.tie in ("ground", "remark")):
        return ["the", "concern", "was", "that", *statement(node, telling)]
    return statement(node.plus(node.supplied("apparently", "RB", "advmod", -1)), telling)


def _with_pronoun(node: Node) -> Node:
    """The summary has just named the topic."""
    topic = remarked_on(node)
    word = "it" if not topic.is_plural else "them" if topic.label == "dobj" else "they"
    return node.swapping(topic, replace(topic, token=Token("word", word, topic.token.span), tag="PRP", children=()))
