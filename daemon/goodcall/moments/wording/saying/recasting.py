"""Other ways to build the same clause, for when its plain report would repeat six of the user's words.

Each changes the order or the grammar and keeps the words. None swaps in a synonym.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.saying.telling import Telling
from goodcall.moments.wording.word_classes import words

_SPARE = words("just simply even completely totally directly very quite anyway anyways truly")
_PLACES = words("in on under inside within behind")
_STATES = words("differ contain belong depend have consist lack include match need require exceed")
_QUANTITIES = words("rest kind number part lot type sort amount couple bunch set")


def recast(node: Node, telling: Telling) -> Node:
    """`node`, rebuilt in those of the possible ways that this attempt takes."""
    for rebuild in _RECASTINGS:
        if (rebuilt := next(rebuild(node), None)) and telling.takes(rebuild.__name__, node):
            node = rebuilt
    return node


def _without_spare_adverb(node: Node) -> Iterator[Node]:
    for adverb in node.every("advmod"):
        is_limit = adverb.word in ("just", "even") and node.word != "yet"
        is_spare = adverb.word in _SPARE and not is_limit and not node.is_negated
        if not adverb.children and (is_spare or (adverb.word == "yet" and node.subject)):
            yield node.without(adverb)


def _joined_in_reverse(node: Node) -> Iterator[Node]:
    """ "The reads and the writes" as "the writes and the reads"."""
    second, join = node.child("conj"), node.child("cc")
    if not (second and join and join.words in (["and"], ["or"]) and second.tag[:2] == node.tag[:2] in ("NN", "JJ")):
        return
    first = node.without(second, join)
    are_alike = len(first.words) == len(second.words) and bool(first.child("det")) == bool(second.child("det"))
    if (
        are_alike
        and len(first.words) < 4
        and not second.child("conj")
        and not node.denies
        and not first.child("advmod")
    ):
        turned = replace(second, label=node.label)
        yield turned.plus(join.moved(100)).plus(replace(first.moved(200), label="conj"))


def _owner_first(node: Node) -> Iterator[Node]:
    """ "The size of the cache" as "the cache's size"."""
    article = node.having("the")
    for phrase in node.every("prep")[:1] if article and node.lemma not in _QUANTITIES else ():
        owner = phrase.child("pobj")
        is_one = owner and owner.tag == "NN" and owner.having("the", "each", "this") and owner.words[-1] == owner.word
        if owner and is_one and (phrase.word == "of" or (phrase.word == "in" and owner.having("each"))):
            marked = replace(owner, label="poss").plus(owner.supplied("'s", "POS", "case", owner.at + 1))
            yield node.without(article, phrase).plus(marked.moved(-100))


def _phrase_as_clause(node: Node) -> Iterator[Node]:
    """ "The rows in the cache" as "the rows that were in the cache"."""
    after = [part for part in node.children if part.at > node.at]
    if node.tag not in ("NN", "NNS") or len(after) != 1 or after[0].sureness < 0.95:
        return
    part, at = after[0], node.at
    that, be = (
        node.supplied("that", "WDT", "nsubj", -2),
        node.supplied("are" if node.is_plural else "is", "VBZ", "aux", -1),
    )
    if part.tag == "VBG" and part.lemma in _STATES:
        return
    if part.label == "acl" and part.tag in ("VBN", "VBG") and not part.auxiliaries and not part.subject:
        yield node.without(part).plus(replace(part.plus(that).plus(be), label="relcl"))
    elif part.label == "prep" and part.word in _PLACES and (node.having("the") or node.child("nummod")):
        yield node.without(part).plus(replace(be, at=at + 1, label="relcl", children=(that, part.moved(1))))


def _only_after_verb(node: Node) -> Iterator[Node]:
    """ "Only runs on Mondays" as "runs only on Mondays"."""
    only, after = node.having("only"), [part for part in node.children if part.at > node.at]
    if node.is_verb and only and only.at < node.at and len(after) == 1 and after[0].label in ("prep", "advcl"):
        yield node.without(only, after[0]).plus(replace(only, at=node.at + 1)).plus(after[0].moved(1))


def _particle_last(node: Node) -> Iterator[Node]:
    """ "Strip out the header" as "strip the header out"."""
    particle, thing = node.child("prt"), node.child("dobj")
    if (
        particle
        and thing
        and particle.word in ("out", "back", "away")
        and particle.at < thing.at
        and len(thing.words) < 4
    ):
        yield node.without(particle, thing).plus(thing.moved(-1)).plus(replace(particle, at=thing.in_order()[-1].at))


def _existing(node: Node) -> Iterator[Node]:
    """ "There is already a helper" as "a helper already exists"."""
    thing = node.child("attr")
    is_plain = node.doer == "there" and node.lemma == "be" and not node.auxiliaries and not node.denies
    if is_plain and thing and (node.having("already") or thing.having("already")):
        verb = node.supplied("existed" if node.is_past else "exists", node.tag, node.label, node.at)
        already = node.supplied("already", "RB", "advmod", node.at - 1)
        subject = replace(thing.without(thing.having("already")).moved(-100), label="nsubj")
        yield replace(verb, children=(subject, already, *node.every("prep")))


def _contained_first(node: Node) -> Iterator[Node]:
    """ "It has the key in it" as "the key is in it"."""
    thing, place = node.child("dobj"), next((part for part in node.walk() if part.words == ["in", "it"]), None)
    if node.lemma == "have" and node.doer == "it" and thing and place and set(node.auxiliaries) <= {"does"}:
        parts = (replace(thing.without(place).moved(-100), label="nsubj"), *node.every("neg"), place)
        if len(node.without(place).children) == len(parts) + len(node.auxiliaries) and not thing.having("any"):
            yield replace(node.supplied("is", "VBZ", node.label, node.at), children=parts)


def _only_with_object(node: Node) -> Iterator[Node]:
    """ "Only scans single lines" as "scans only single lines"."""
    only, thing = node.having("only"), node.child("dobj")
    if not (only and thing and only.at < node.at and thing.tag.startswith("NN")):
        return
    if thing.having("single", "one", "first", "last") or not node.child("prep", "advcl", "conj"):
        yield node.without(only, thing).plus(thing.plus(only))


def _without_seeming(node: Node) -> Iterator[Node]:
    """ "They seem to be slow" as "they are apparently slow"."""
    deed = node.child("xcomp")
    if node.lemma not in ("seem", "appear") or not (deed and node.subject) or len(node.children) != 2:
        return
    deed = deed.without(deed.having("to"))
    first = deed.child("aux", "auxpass") or deed
    if first.word == "be":
        deed = deed.swapping(first, replace(node.supplied("is", "VBZ", first.label, first.at), children=first.children))
    if first.word != "have":
        yield replace(
            deed.plus(node.subject).plus(node.supplied("apparently", "RB", "advmod", node.at)), label=node.label
        )


_RECASTINGS: tuple[Callable[[Node], Iterator[Node]], ...] = (
    _without_spare_adverb, _joined_in_reverse, _owner_first, _phrase_as_clause, _only_after_verb, _particle_last,
    _existing, _contained_first, _only_with_object, _without_seeming,
)  # fmt: skip
