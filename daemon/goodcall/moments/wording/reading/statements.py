"""The moves of orders and statements."""

from collections.abc import Callable
from dataclasses import replace

from goodcall.moments.wording.reading.moves import Force, Move
from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.word_classes import MODALS, words

_WANTING = words("want prefer like love suggest propose recommend")
_WORTHWHILE = words("better good best simpler easier cleaner safer wiser nicer nice great worth possible enough")
_NEEDLESS = words("unnecessary redundant overkill pointless")
_NOT_DEEDS = words("expect say think assume guess imagine hope argue be have need")
_GRADES = words(
    "better best simpler cleaner safer wiser reasonable enough sufficient appropriate acceptable preferable"
)
_OPTIONS = words("option choice idea approach solution name default place fit")
_NEEDED = words("need require necessary")


def bare_verb(node: Node) -> Node:
    """A verb phrase without its subject, its modal and its "not"."""
    helpers = [part for part in node.every("aux") if part.word in (*MODALS, "do", "does", "to")]
    return node.without(node.subject, *helpers, *(part for part in node.every("neg") if part.word == "not"))


def _has_not(node: Node) -> bool:
    return any(part.word == "not" for part in node.every("neg"))


def act_of(node: Node, force: Force, *, refuses: bool = False) -> Move | None:
    if not node.is_verb or (refuses and node.is_negated):
        return None
    if node.lemma in ("forget", "remember") and (inner := node.child("xcomp")):
        return act_of(inner, force) if (node.lemma == "forget") == (refuses or node.is_negated) else None
    bare = bare_verb(node)
    return Move(
        "act",
        bare.without(*(part for part in bare.children if part.word in ("never", "rather") and part.at < bare.at)),
        force,
        refuses or node.is_negated,
    )


def complement(node: Node) -> Node | None:
    """The verb after "need to" or "want to", with the conditions that hung from the first verb."""
    inner = node.child("xcomp")
    for part in node.every("advcl", "prep") if inner else ():
        inner = inner and inner.plus(part)
    return inner


def _order(node: Node) -> Move | None:
    if node.word == "let" and (inner := node.child("ccomp")) and "us" in (inner.doer, *node.words[:3]):
        for part in node.every("advcl", "prep", "neg", "conj", "cc"):
            inner = inner.plus(part)
        return act_of(inner, "firm")
    if node.subject or node.tag != "VB" or not set(node.auxiliaries) <= {"do", "should", "can"}:
        return None
    if node.lemma == "be" or (_has_not(node) and not node.auxiliaries):
        return None
    if node.lemma in ("need", "have") and not node.child("ccomp"):
        return _need(node)
    if node.lemma == "forget" and not node.is_negated and (thing := node.child("dobj")):
        return None if node.child("conj", "advcl") else spared(thing)
    if node.lemma == "bother" and node.is_negated:
        return spared(object_of(node, "with", "about") or node.child("xcomp"))
    return act_of(node, "advised" if set(node.auxiliaries) - {"do"} else "firm")


def object_of(node: Node, *prepositions: str) -> Node | None:
    phrase = node.having(*prepositions)
    return phrase.child("pobj", "pcomp") if phrase else None


def spared(needless: Node | None, force: Force = "firm") -> Move | None:
    return Move("spare", bare_verb(needless) if needless.is_verb else needless, force) if needless else None


def _unseen(node: Node) -> Move | None:
    """Such as "I don't see the point of it", and "I don't see any locking"."""
    thing = node.child("dobj")
    if not (thing and node.doer == "i" and node.lemma in ("see", "understand", "get") and node.is_negated):
        return None
    if thing.word in ("point", "purpose", "need", "value", "benefit"):
        return spared(object_of(thing, "of", "for", "in") or object_of(node, "in"), "asked")
    if node.lemma != "see" or not (any_ := thing.having("any")) or len(node.children) > 4:
        return None
    missing = replace(thing.swapping(any_, node.supplied("no", "DT", "det", any_.at)), label="attr")
    return Move("claim", _there_is(missing), "tentative")


def _there_is(thing: Node) -> Node:
    return replace(thing.supplied("is", "VBZ", "ROOT", -1), children=(thing.supplied("there", "EX", "expl", -2), thing))


def _need(node: Node) -> Move | None:
    inner, thing = complement(node), node.child("dobj")
    if node.lemma == "have" and not (inner and "to" in inner.auxiliaries and not thing):
        return None
    if node.is_negated or node.words[-2:] == ["no", "longer"]:
        needless = inner if inner and not thing else thing
        if not needless or node.child("conj", "ccomp") or (thing and node.child("advcl", "prep", "xcomp")):
            return None
        return Move("spare", bare_verb(needless) if needless is inner else needless)
    if inner and not thing:
        return act_of(inner, "firm")
    return _wanted(node) if node.lemma == "need" else None


def _wish(node: Node) -> Move | None:
    """What "we", "I" or "you" should, could or want to do."""
    modals = set(node.auxiliaries) & MODALS
    if (
        node.doer not in ("we", "i", "you")
        or (node.tag in ("VBD", "VBN", "VBG") and "should" not in node.auxiliaries)
        or "have" in node.auxiliaries
    ):
        return None
    if node.lemma in ("need", "have") and (move := _need(node)):
        return move
    if node.lemma in _WANTING and (node.lemma not in ("like", "love") or modals):
        return _wanted(node)
    if modals & {"should", "must"} or (node.doer == "i" and "would" in modals and node.lemma not in _NOT_DEEDS):
        return act_of(node, "advised")
    if modals & {"could", "can"} and not node.is_negated and node.doer != "i":
        return act_of(node, "tentative")
    return None


def _wanted(node: Node) -> Move | None:
    refuses = node.is_negated
    if (inner := complement(node)) and not inner.subject and not node.child("dobj"):
        return None if inner.child("auxpass") else act_of(inner, "firm", refuses=refuses)
    if (inner := node.child("ccomp", "xcomp", "advcl")) and inner.subject and not node.child("dobj"):
        if inner.label == "advcl" and inner.words[0] != "if":
            return None
        inner = inner.without(inner.child("mark"))
        if inner.doer in ("we", "you", "us"):
            return act_of(inner, "firm", refuses=refuses)
        required = bare_verb(inner).plus(inner.subject or inner)
        return None if inner.is_negated else Move("require", required, "firm", refuses)
    if (thing := node.child("dobj")) and not node.child("ccomp", "xcomp", "conj", "oprd"):
        for part in node.every("prep", "advcl"):
            thing = thing.plus(part)
        return Move("want", thing, "firm", refuses)
    return None


def _preference(node: Node) -> Move | None:
    """Such as "I'd rather we didn't disable it"."""
    if node.words[:4] != ["i", "would", "rather", "we"]:
        return None
    inner = node.child("ccomp") if node.word == "rather" else node.without(*node.in_order()[:3])
    return act_of(inner.without(inner.having("did")), "advised") if inner and inner.doer == "we" else None


def _no_need(node: Node) -> Move | None:
    noun = node.child("attr") if node.doer == "there" else node
    if noun and noun.word in ("need", "point", "reason") and noun.having("no"):
        return spared(noun.child("acl", "relcl", "xcomp") or object_of(noun, "for", "of", "in"))
    quality = node.child("acomp") if node.lemma in ("be", "seem") else node if node.child("auxpass") else None
    deed = node.child("xcomp") or (quality and quality.child("xcomp"))
    if quality and deed and node.doer == "it" and quality.word in ("necessary", "worth") and node.is_negated:
        return Move("spare", bare_verb(deed))
    if not (quality and node.subject) or node.child("advcl", "prep", "xcomp", "conj") or quality.child("xcomp", "prep"):
        return None
    if (quality.lemma in _NEEDED and node.is_negated) or (quality.word in _NEEDLESS and not node.is_negated):
        return Move("spare", node.subject, "tentative" if node.lemma == "seem" else "firm")
    return None


def advice(node: Node) -> Move | None:
    """Such as "it would be better to cache it", and "the key should include the locale"."""
    quality = node.child("acomp", "attr", "dobj")
    inner = node.child("xcomp") or (quality and quality.child("xcomp"))
    if node.doer == "it" and quality and inner and not node.is_negated and not inner.subject:
        is_advice = quality.word in _WORTHWHILE - {"possible"} and (quality.word == "better" or node.auxiliaries)
        if is_advice or quality.word == "sense":
            return act_of(inner, "tentative")
    subject = node.subject
    if subject and subject.words in (["my", "preference"], ["my", "suggestion"]) and inner and not node.is_negated:
        return act_of(inner, "advised")
    deed = node.child("xcomp") if node.lemma in ("need", "have") else node if "should" in node.auxiliaries else None
    if node.doer == "there" and deed and deed.lemma == "be" and (thing := deed.child("attr")):  # "there needs to be"
        is_whole = not (node.is_negated and deed is not node) and not deed.child("prep", "advcl", "conj")
        return Move("want", thing, "advised", node.is_negated) if is_whole else None
    if (
        subject
        and node.tag != "VBD"
        and node.lemma in ("need", "have")
        and (inner := complement(node))
        and not node.child("dobj", "neg")
    ):
        return Move("require", bare_verb(inner).plus(subject), "advised") if not inner.is_negated else None
    if subject and {"should", "must"} & set(node.auxiliaries) and "have" not in node.auxiliaries and node.tag != "VBG":
        return Move("require", bare_verb(node).plus(subject), "advised", _has_not(node))
    return None


def _verdict(node: Node) -> Move | None:
    """Such as "a soft delete is the safer choice", and "I'm fine dropping it"."""
    quality = node.child("acomp", "attr") if node.lemma in ("be", "seem", "sound", "feel") else None
    if quality and node.doer in ("i", "we") and quality.word in ("fine", "ok", "okay", "happy"):
        through = quality.having("with") or node.having("with")
        deed = node.child("xcomp", "advcl") or quality.child("xcomp") or (through and through.child("pcomp"))
        return Move("accept", bare_verb(deed)) if deed and not deed.subject and not node.is_negated else None
    is_graded = quality and (quality.word in _GRADES or (quality.lemma in _OPTIONS and quality.child("amod")))
    deed = node.subject
    is_approved = (
        quality and _GRADES.intersection(quality.words) and not node.denies and not node.child("advcl", "prep")
    )
    if (
        deed
        and deed.tag == "VBG"
        and is_approved
        and quality
        and not quality.child("prep", "xcomp")
        and not deed.subject
    ):
        return act_of(replace(deed, label="ROOT"), "tentative")
    belongs = node.lemma == "belong" or (node.lemma == "make" and node.having("sense"))
    return Move("verdict", node) if node.subject and (is_graded or belongs) else None


def _claim(node: Node) -> Move | None:
    if node.words[0] == "no" and node.words[-1] == "yet" and node.tag.startswith("NN"):  # "no users yet"
        yet = node.in_order()[-1]
        return Move("claim", _there_is(replace(node.without(yet), label="attr")).plus(replace(yet, label="advmod")))
    return Move("claim", node) if node.is_verb and node.subject else None


_STATEMENTS: tuple[Callable[[Node], Move | None], ...] = (
    _order,
    _unseen,
    _preference,
    _wish,
    _no_need,
    advice,
    _verdict,
    _claim,
)


def statement_move(node: Node) -> Move | None:
    move = next(filter(None, (read(node) for read in _STATEMENTS)), None)
    loses_proviso = move and "but" in node.words and "but" not in move.node.words
    return None if loses_proviso else move
