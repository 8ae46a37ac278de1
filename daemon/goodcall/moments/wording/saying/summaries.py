"""The first sentence of an entry: what the user decided or found."""

from dataclasses import replace

from goodcall.moments.wording.pairing.surroundings import Pair
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.saying.clauses import done_to_it, say, statement, verb_phrase
from goodcall.moments.wording.saying.nouns import noun_phrase
from goodcall.moments.wording.saying.telling import Telling, UnsayableError, insist
from goodcall.moments.wording.word_classes import POINTERS

_URGING = {"firm": "called for", "advised": "proposed", "tentative": "suggested", "asked": "raised the option of"}
_QUANTIFIERS = ("a", "an", "no", "any", "every", "each", "some", "all", "only", "both", "most", "many")
_REQUIRING = {"firm": "asked that", "advised": "proposed that", "tentative": "suggested that"}


def summary(pair: Pair, telling: Telling) -> list[str]:
    move = pair.decision
    telling.may_cut = not (move.refuses or move.kind in ("spare", "why", "case", "verdict"))
    if pair.tie == "remark":
        return _remark(move, telling)
    opening, said = _FRAMES[move.kind](move, telling)
    return [*opening.split(), *said]


def _act(move: Move, telling: Telling) -> tuple[str, list[str]]:
    node = move.node
    if (
        node.lemma in ("stop", "avoid")
        and not move.refuses
        and (habit := node.child("xcomp"))
        and len(node.children) == 1
    ):
        telling.may_cut = False
        return _act(move._replace(node=habit, refuses=True), telling)
    telling.denies = move.refuses
    if move.force == "firm" and not move.refuses and (options := _options(node)):
        with telling.exactly():
            return "chose", [*thing(options[0], telling), "over", *thing(options[1], telling)]
    if move.refuses:
        insist(not any(join.word != "or" for join in node.every("cc")), "how far the refusal reaches")
        opening = "rejected" if move.force == "firm" else "argued against"
    else:
        opening = _URGING[move.force]
    if move.force != "asked" and (turned := done_to_it(node, telling, refused=move.refuses)):
        return _REQUIRING[move.force], turned
    return opening, verb_phrase(node, telling, "gerund")


def _options(node: Node) -> tuple[Node, Node] | None:
    """The two things in "use this instead of that"."""
    chosen = node.child("dobj")
    if node.lemma != "use" or not chosen or len(node.children) > 1:
        return None
    link, other = chosen.child("cc"), chosen.child("conj")
    is_choice = link and link.words in (["instead", "of"], ["rather", "than"])
    return (chosen.without(link, other), other) if other and is_choice and not other.is_verb else None


def _require(move: Move, telling: Telling) -> tuple[str, list[str]]:
    subject = move.node.subject
    assert subject
    insist(subject.tag != "EX" and not subject.is_verb and subject.word not in ("we", "i", "you"), "odd subject")
    insist(not (move.refuses and move.node.child("conj")), "how far the refusal reaches")
    with telling.exactly():
        said = noun_phrase(subject, telling, say)
    deed = move.node.without(subject)
    is_state = deed.tag in ("VBN", "JJ") and not deed.auxiliaries  # "I want the payload saved"
    doing = ["be", *say(replace(deed, label="oprd"), telling)] if is_state else verb_phrase(deed, telling, "base")
    if move.force == "asked":
        return "asked whether", [*said, "should", *doing]
    return _REQUIRING[move.force], [*said, *(["not"] if move.refuses else []), *doing]


def _want(move: Move, telling: Telling) -> tuple[str, list[str]]:
    opening = "wanted to avoid" if move.refuses else "suggested" if move.force == "tentative" else "asked for"
    said = thing(move.node, telling)
    insist(len(telling.content) > 1, "summary says too little")
    return opening, said


def _spare(move: Move, telling: Telling) -> tuple[str, list[str]]:
    opening = "questioned the need" if move.force in ("asked", "tentative") else "saw no need"
    if move.node.is_verb and move.node.tag != "VBG":
        return f"{opening} to", verb_phrase(move.node, telling, "base")
    return f"{opening} for", verb_phrase(move.node, telling, "gerund") if move.node.is_verb else thing(
        move.node, telling
    )


def _accept(move: Move, telling: Telling) -> tuple[str, list[str]]:
    return "accepted", verb_phrase(move.node, telling, "gerund")


def _verdict(move: Move, telling: Telling) -> tuple[str, list[str]]:
    return "suggested that" if move.force == "tentative" else "argued that", statement(move.node, telling)


def _why(move: Move, telling: Telling) -> tuple[str, list[str]]:
    return "questioned why", statement(move.node, telling)


def _case(move: Move, telling: Telling) -> tuple[str, list[str]]:
    return "raised the case where", statement(move.node, telling)


def _claim(move: Move, telling: Telling) -> tuple[str, list[str]]:
    if move.force == "asked":
        telling.may_cut = False
        return "questioned whether", statement(move.node, telling)
    doubt = "raised the concern that" if move.node.is_troubling else "suggested that"
    return "pointed out that" if move.force == "firm" else doubt, statement(move.node, telling)


def _remark(move: Move, telling: Telling) -> list[str]:
    if move.topic:
        named = verb_phrase(move.topic, telling, "gerund") if move.topic.is_verb else thing(move.topic, telling)
        return ["flagged", "a", "problem", "with", *named]
    topic, node = remarked_on(move.node), move.node
    quality = node.child("acomp", "attr")
    is_fault = node.is_negated or replace(node, children=()).is_troubling or (quality and quality.is_troubling)
    opening = "flagged a problem with" if is_fault else "raised a point about"
    return [*opening.split(), *thing(topic, telling)]


def remarked_on(node: Node) -> Node:
    """The one thing that a lone statement is about."""
    subject = node.subject
    is_vague = subject and (subject.word in ("we", "you") or subject.token.name.vague)
    topic = node.child("dobj") if is_vague and not node.child("ccomp", "xcomp", "conj") else subject
    if not (topic and (topic.tag.startswith("NN") or topic.is_name)) or topic.having(*_QUANTIFIERS):
        raise UnsayableError("no topic")
    insist(not POINTERS.intersection(node.without(topic, subject).words), "two things for one pronoun")
    insist(topic is subject or topic.having("the", "this", "that", "these", "those", "its", "our"), "no topic")
    return topic


def thing(node: Node, telling: Telling) -> list[str]:
    return noun_phrase(replace(node, label="dobj"), telling, say)


_FRAMES = {
    "act": _act,
    "require": _require,
    "want": _want,
    "spare": _spare,
    "accept": _accept,
    "verdict": _verdict,
    "why": _why,
    "case": _case,
    "claim": _claim,
}
