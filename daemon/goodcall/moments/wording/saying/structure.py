"""What may be done to a clause without changing what it claims: a part cut or moved, or its voice turned."""

from collections.abc import Iterator

from goodcall.moments.wording.reading.nodes import Node
from goodcall.moments.wording.saying.telling import insist
from goodcall.moments.wording.word_classes import CONDITIONS, LIGHT_WORDS, NEGATIVES, POINTERS, words

SUPPOSING = CONDITIONS | words("without before until than instead")
_NARROWING = NEGATIVES | words("only just every all each too any same enough")
_SETTINGS = words("in on at for during after before without")
_DETACHABLE = _SETTINGS | words("via within inside across with through by based like")
_TRAILING_CHATTER = words("too there though today above")
_POINTING_PHRASES = {f"{link} {at}" for link in ("in", "for") for at in ("this", "these", "this one", "there")}
_SURE_OF_PHRASE = 0.95
_LONGEST_SUBJECT = 7  # words

# Verbs, by what they need or take.
_NEEDS_PLACE = words("be go put live belong get keep store move end stay write come land add set")
_NEEDS_PHRASE = words(
    """
    be put keep store live belong run stay set leave place wait look check ask rely depend use do have make replace
    take get
    """
)
_GOES_ALONE = words("work fail break crash happen hang pass matter")
NO_PASSIVE = words("have be get become want know let go mean cost lack fit see think try assume find hit")
_TAKES_CLAUSE = words(
    """
    be mean assume ensure know check show verify guarantee imply indicate require assert prove confirm test expect
    see think decide tell determine detect find hide notice ask make
    """
)
_TAKES_RESULT = words(
    "make keep leave let help have get want need allow force cause expect require tell ask enable mark"
)


def core_words(verb: Node) -> list[str]:
    """The first words of its own object and adverbs."""
    return [word for part in verb.every("advmod", "dobj", "attr", "acomp") for word in part.words[:2]]


def is_narrowed(verb: Node, said: list[str]) -> bool:
    """After a word such as "not" or "only", cutting a later phrase would claim more."""
    return not _NARROWING.isdisjoint([*said, *core_words(verb)])


def is_aside(part: Node, verb: Node) -> bool:
    """Whether a part means something only within the conversation."""
    said = " ".join(part.words)
    if verb.lemma == "be" and part.words[-1] == "there":
        return False
    if said in _POINTING_PHRASES or part.word in ("there", "here"):
        is_needed = verb.lemma in _NEEDS_PLACE and not verb.without(part).child("prep", "acomp", "attr")
        is_needed = is_needed or (verb.is_negated and part.word == "there")  # "we don't ship there"
        insist(not is_needed, "a place that is only pointed at")
        return part.label in ("advmod", "prep")
    if said == "us":
        return part.label == "dative" and verb.lemma in ("give", "save", "cost")
    if said == "again":
        return verb.lemma in ("remove", "revert", "drop", "delete")
    return said in ("instead", "as well") or (part.label == "advmod" and part.words[-1] in _TRAILING_CHATTER)


def is_detail(part: Node, verb: Node) -> bool:
    """Whether the clause is still true, and still says something, without this last part."""
    complements = verb.every("dobj", "acomp", "attr", "prep", "xcomp", "ccomp", "auxpass")
    if not any(other.at < part.at for other in complements):
        return False
    if part.label in ("dep", "npadvmod", "appos"):
        return part.in_order()[0].after_comma and not SUPPOSING.intersection(part.words)
    if part.label == "conj":
        return all(join.word == "and" for join in verb.every("cc"))
    if part.label == "advcl":
        return part.words[0] in ("to", "like", "using") or part.words[:2] in (["even", "if"], ["even", "though"])
    return part.label == "prep" and part.word in _DETACHABLE and verb.lemma not in _NEEDS_PHRASE


def movable_setting(verb: Node) -> Node | None:
    """The time, place or condition that ends a clause, if it means the same at the front."""
    last = max(verb.children, key=lambda part: part.at)
    if last.at < verb.at or verb.child("conj") or verb.having("only", "just") or POINTERS.intersection(last.words):
        return None
    if last.label == "advcl" and last.words[0] in CONDITIONS:
        return last
    if last.label != "prep" or verb.lemma in _NEEDS_PHRASE:
        return None
    is_complete = verb.child("dobj", "acomp", "attr", "auxpass") or verb.lemma in _GOES_ALONE
    is_loose = is_complete and last.word in (("in", "on") if verb.is_negated else _SETTINGS)
    return last if is_loose or last.word in ("until", "after", "during") else None


def is_bare_participle(part: Node) -> bool:
    """Such as "causing a crash", at the end of a clause."""
    return part.label == "advcl" and part.tag == "VBG" and part.in_order()[0] is part


def can_turn(verb: Node, thing: Node) -> bool:
    """Whether its object can become the subject of a passive."""
    if verb.lemma in NO_PASSIVE or thing.lemma in LIGHT_WORDS | {"that", "these", "those"}:
        return False
    if verb.lemma == "use" and verb.having("to"):
        return False
    if verb.child("conj", "dative", "ccomp", "xcomp", "oprd") or verb.having("only", "just"):
        return False
    is_heavy = len(thing.words) > _LONGEST_SUBJECT or any(
        part.is_verb and part.label != "amod" for part in thing.walk()
    )
    is_doubtful = any(part.word != "of" and part.sureness < _SURE_OF_PHRASE for part in thing.every("prep"))
    is_bound = any(word.startswith("any") or word in ("own", "itself") for word in thing.words)
    return not (is_heavy or is_doubtful or is_bound or any(map(is_bare_participle, verb.children)))


def takes_clause(verb: Node, clause: Node) -> bool:
    if not (clause.is_verb and clause.is_finite):
        return verb.lemma in _TAKES_RESULT
    is_inverted = clause.subject and clause.subject.at > (clause.child("aux") or clause).at
    return not is_inverted and (verb.lemma in _TAKES_CLAUSE or clause.opens_with_question_word)


def has_dummy_subject(verb: Node) -> bool:
    """As in "it is hard to test", where "it" points at nothing."""
    quality = verb.child("acomp")
    if quality and (fact := verb.child("ccomp") or quality.child("ccomp")):
        return fact.words[0] == "that"
    deed = verb.child("xcomp") or (quality and quality.child("xcomp"))
    return bool(deed and (verb.lemma == "take" or (quality and quality.word not in ("able", "unable", "ready"))))


def agrees_with_many(verb: Node) -> bool:
    """Whether it is plural, though its subject does not show it."""
    if verb.doer == "there":
        return bool((thing := verb.child("attr")) and thing.token.readings.plural)
    is_hidden = verb.subject and (verb.subject.tag in ("WDT", "WP", "DT", "CD") or verb.doer in ("lot", "most", "many"))
    return bool(is_hidden) and (verb.auxiliaries or [verb.word])[0] in ("are", "were")


def pronouns_after_prepositions(parts: list[Node]) -> Iterator[str]:
    for part in parts:
        if part.label == "pobj" and part.word in ("it", "them"):
            yield "it" if part.word == "it" else "they"
        elif not part.is_verb:
            yield from pronouns_after_prepositions(list(part.children))


def negation(verb: Node) -> str:
    """Its "not" or "never", if it surely has one. A negation that might belong elsewhere is not reported at all."""
    found = verb.child("neg")
    if not found:
        return ""
    is_in_place = found.at < verb.at or (verb.lemma == "be" and found.at - verb.at < 3)
    insist(is_in_place and not found.after_comma and found.sureness > 0.8, "what a negation belongs to")
    insist(found.word in ("not", "never") and not found.children, "what a negation belongs to")
    return found.word
