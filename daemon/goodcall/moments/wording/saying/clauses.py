"""Reporting a clause: in the past tense, as a statement, and with the speaker left out."""

from dataclasses import replace
from typing import Literal

from goodcall.moments.wording.reading.nodes import SUBJECTS, Node
from goodcall.moments.wording.saying.nouns import is_afterthought, is_well_joined, noun_phrase
from goodcall.moments.wording.saying.recasting import recast
from goodcall.moments.wording.saying.structure import (
    NO_PASSIVE,
    SUPPOSING,
    agrees_with_many,
    can_turn,
    core_words,
    has_dummy_subject,
    is_aside,
    is_bare_participle,
    is_detail,
    is_narrowed,
    movable_setting,
    negation,
    pronouns_after_prepositions,
    takes_clause,
)
from goodcall.moments.wording.saying.telling import Telling, insist
from goodcall.moments.wording.saying.tenses import Form, Verbs, as_infinitive, backshifted, in_form
from goodcall.moments.wording.word_classes import (
    DONE_BY_CODE,
    MODALS,
    POINTERS,
    PREPOSITIONS,
    SPEAKERS,
    words,
)
from goodcall.privacy.vocabulary.inflection import participle

Mood = Literal["told", "supposed"]

_NOUN_LABELS = (*SUBJECTS, "dobj", "pobj", "attr", "dative", "npadvmod")
_CLAUSE_LABELS = ("xcomp", "pcomp", "acl", "advcl", "ccomp", "relcl", "csubj")
_OBJECTS = ("dobj", "xcomp", "ccomp", "auxpass", "acomp")
_HELPERS = ("aux", "auxpass", "neg")
_CHATTER = words(
    "also actually basically now currently here please then literally obviously honestly really simply definitely "
    "somehow ideally right well maybe perhaps"
)
_MID_ADVERBS = words("just only still already always often sometimes even ever first almost rather all both later very")
_SPOKEN = words("so like kinda sorta super pretty way lol")
_LINKING = PREPOSITIONS | words("of to based out due because up off down depending including")
_ABOUT_CLAUSES = words("be mean make cause lead result break defeat seem")
_NEEDS_OBJECT = words("need want use make include contain have treat give take put mean")
_CAUSING = words("make mean cause lead break defeat hide help keep let allow give save avoid prevent leave")
_SEEMING = words("seem feel sound")
_BEFORE_VERB = (*SUBJECTS, *_HELPERS, "advmod", "intj")


def say(node: Node, telling: Telling) -> list[str]:
    """Any phrase, in the role that it has."""
    label = node.label
    if label == "cc" and node.words[:2] in (["instead", "of"], ["rather", "than"]):
        return _alternative(node, telling)
    if label in ("conj", "appos") and node.words[0] == "not" and not node.is_verb:  # "the query and not the code"
        denial = node.in_order()[0]
        as_typed = [",", "not"] if denial.after_comma else ["not"]
        opening = ["rather", "than"] if telling.takes("rather than", node) else as_typed
        return [*opening, *say(replace(node.without(denial), label="conj"), telling)]
    if label in ("prep", "agent") or (label in ("conj", "dative", "pcomp") and node.tag == "IN"):
        return _prepositional(node, telling)
    if node.is_verb and (label in _CLAUSE_LABELS or label in ("conj", "pobj")):
        return _subordinate(node, telling)
    if label == "ccomp" and node.subject:  # "make the flag opt-in"
        result = replace(node.without(node.subject), label="oprd")
        return [*noun_phrase(replace(node.subject, label="dobj"), telling, say), *say(result, telling)]
    if label in _NOUN_LABELS or (label in ("conj", "oprd", "appos") and (node.tag.startswith("NN") or node.is_name)):
        return noun_phrase(node, telling, say)
    insist(label not in ("dep", "appos", "meta", "parataxis", "csubjpass", "ROOT") and not node.is_name, "odd label")
    if node.words in (["all"], ["both"]) and label in ("dep", "advmod"):
        return [node.word]
    if node.words == ["yet"] and label == "advmod" and not telling.denies:
        return ["so", "far"]
    if label == "intj" or (label == "advmod" and _is_chatter(node)):
        insist(node.word in _CHATTER | {"like"}, "interjection")
        return []
    return _modifier(node, telling)


def _alternative(node: Node, telling: Telling) -> list[str]:
    said = ["instead", "of"] if (node.word == "of") != telling.takes("rather than", node) else ["rather", "than"]
    return [*said, *(word for part in node.children if part.at > node.at for word in say(part, telling))]


def _is_chatter(node: Node) -> bool:
    return node.word in _CHATTER and all(child.word in _CHATTER for child in node.children)


def _modifier(node: Node, telling: Telling) -> list[str]:
    insist(
        node.word not in _SPOKEN and (not node.tag.startswith("NN") or node.token.readings.adjective), "not a modifier"
    )
    insist(node.label not in _CLAUSE_LABELS or (node.words[0] in ("when", "while") and not node.subject), "not a verb")
    insist(not any(part.is_name for part in node.children), "odd modifier")
    insist(all(part.at == node.at - 1 and not part.children for part in node.every("npadvmod")), "odd modifier")
    node = recast(node, telling)
    telling.note(node)
    said: list[str] = []
    for part in sorted((node, *node.children), key=lambda part: part.at):
        if part is node:
            said.append(node.token.readings.spelling or node.word)
        elif part.label == "npadvmod":  # "case sensitive"
            said += noun_phrase(part, telling, say, bare=True)
        elif part.word not in ("super", "pretty", "way"):
            said += say(part, telling)
    return said


def _prepositional(node: Node, telling: Telling) -> list[str]:
    objects = node.every("pobj", "pcomp", "prep", "amod", "advmod")
    if node.words in (["for", "now"], ["for", "the", "moment"]):
        return ["for", "the", "time", "being"]
    if node.words in (["in", "this", "case"], ["at", "the", "moment"], ["in", "the", "end"], ["for", "example"]):
        return []
    insist(objects and len(node.every("pobj", "pcomp")) < 2, "preposition with no object")
    insist(node.word in _LINKING, "odd link")
    insist(node.word not in ("in", "on") or not any(map(_may_be_one_noun, node.every("pcomp"))), "a noun as a verb")
    telling.note(node)
    said: list[str] = []
    for part in sorted((node, *node.children), key=lambda part: part.at):
        if part is node:
            said.append(node.word)
        elif part.label == "pobj" and not part.is_verb:
            is_bare = node.word in ("per", "by", "as", "of") or (node.word in ("on", "at") and not part.children)
            said += noun_phrase(part, telling, say, bare=is_bare)
        else:
            said += say(part, telling)
    insist(said[-1] != node.word, "preposition with no object")
    return said


def _may_be_one_noun(deed: Node) -> bool:
    """As in "on landing page"."""
    thing = deed.child("dobj")
    return bool(thing and thing.tag == "NN" and thing.at == deed.at + 1)


def _subordinate(node: Node, telling: Telling) -> list[str]:
    if "to" in node.auxiliaries or not node.is_finite:
        insist("us" not in (node.doer, *node.words[:1]), "an order inside a clause")
        insist("to" in node.auxiliaries or node.tag in ("VBG", "VBN") or node.subject, "bare verb")
        if link := node.having("when", "while"):  # "when running the tests"
            return [link.word, *_as_it_stands(node.without(link), telling)]
        return _as_it_stands(node, telling)
    insist(node.subject, "clause with no subject")
    opening = [part for part in node.children if _opens(part, node)]
    said = [word for part in sorted(opening, key=lambda part: part.at) for word in _opener(part, telling)]
    if node.label == "relcl" and node.words[0] == "which" and node.in_order()[0].after_comma:
        insist(node.doer != "which" or node.lemma not in _ABOUT_CLAUSES, "a remark on the whole clause")
        return [",", *said, *statement(node.without(*opening), telling, may_turn=False)]
    if node.label == "advcl":
        insist(said and said[0] != "that", "clause with no link")
        insist(said[0] not in ("so", "because", "since", "as"), "a reason inside a clause")
    has_gap = node.label in ("relcl", "pcomp") or any(part.label in ("dobj", "attr") for part in opening)
    if not said and node.label in ("ccomp", "acl", "relcl") and not node.opens_with_question_word:
        insist(node.label != "relcl" or not node.child("dobj", "ccomp"), "a relative clause with no gap")
        said = ["that"]
    return [*said, *statement(node.without(*opening), telling, may_turn=not has_gap)]


def _opens(part: Node, clause: Node) -> bool:
    if not clause.subject or part.at >= clause.subject.at:
        return False
    asks = any(word.tag.startswith("W") for word in part.walk()) and part.label != "advcl"
    return asks or part.label in ("mark", "dobj") or (part.label == "advmod" and part.word in ("even", "only"))


def _opener(part: Node, telling: Telling) -> list[str]:
    return [part.word] if not part.children and not part.is_name else say(part, telling)


def _as_it_stands(node: Node, telling: Telling) -> list[str]:
    """An infinitive or a participle, which has no tense to shift."""
    insist(node.token.readings.verb or node.lemma == "be", "not a verb")
    node = recast(node, telling)
    said: list[str] = []
    form: Form = "gerund" if node.tag == "VBG" else "participle" if node.tag == "VBN" else "base"
    for part in sorted((node, *node.every(*_HELPERS, *SUBJECTS, "mark")), key=lambda part: part.at):
        if part is node:
            said += [*_adverbs(node, telling), node.word]
        elif part.label in SUBJECTS:
            said += noun_phrase(replace(part, label="dobj"), telling, say)
        else:
            said.append(part.word)
    insist(all(part.at > node.at or part.label in (*_BEFORE_VERB, "mark") for part in node.children), "fronted")
    telling.note(node)
    return [*said, *_rest(node, telling, form)]


def verb_phrase(node: Node, telling: Telling, form: Form) -> list[str]:
    """A thing to be done: "caching the token", or "cache the token"."""
    insist(not node.subject and not node.child("mark", "neg"), "not a plain verb phrase")
    insist(node.lemma not in _NEEDS_OBJECT or node.child(*_OBJECTS) or form == "participle", "a piece of a clause")
    node = recast(node, telling)
    telling.note(node)
    adverbs = [word for word in _adverbs(node, telling) if word != "just" or not telling.may_cut]
    verbs = as_infinitive(node, form)
    placed = [*adverbs, *verbs] if len(verbs) == 1 else [verbs[0], *adverbs, *verbs[1:]]
    with telling.exactly(when=is_narrowed(node.without(node.having("just")), [])):
        return [*placed, *_rest(node, telling, form), *_fronted(node, telling)]


def done_to_it(node: Node, telling: Telling, *, refused: bool) -> list[str] | None:
    """A thing to be done, said of its object: "the token not be cached"."""
    thing = node.child("dobj")
    if not (thing and can_turn(node, thing) and not node.auxiliaries and telling.takes("passive", node)):
        return None
    with telling.exactly():
        said = _as_subject(thing, telling)
    rest = verb_phrase(node.without(thing), telling, "participle")
    return [*said, *["not"] * refused, "be", *rest]


def statement(node: Node, telling: Telling, *, mood: Mood = "told", may_turn: bool = True) -> list[str]:
    """A clause with its subject first. `may_turn`: it has no gap, so it may become passive, to leave out "we"."""
    node = recast(node, telling)
    _insist_on_plain_clause(node, has_gap=not may_turn)
    telling.states_fact |= may_turn and node.label not in ("advcl", "relcl")
    telling.denies = node.denies or (telling.denies and node.label != "ROOT")
    telling.note(node)
    if may_turn and (setting := movable_setting(node)) and telling.takes("setting first", setting):
        node = node.without(setting).plus(setting.moved(-100))
    opening = _fronted(node, telling)
    verbs = backshifted(node, supposed=mood == "supposed")
    is_history = (node.is_past and node.doer in SPEAKERS) or (telling.was_averted and "would" in node.auxiliaries)
    if (further := verbs.perfect(node)) and (is_history or telling.takes("perfect", node)):
        verbs = further
    if (thing := node.child("dobj")) and thing.word in ("it", "them") and node.label == "ROOT" and not opening:
        insist(("it" if thing.word == "it" else "they") in telling.known, "an object that is not its own subject")
    with telling.exactly():
        if may_turn and (thing := _said_without_speaker(node, telling)):
            said, is_plural = _as_subject(thing, telling), thing.is_plural
            verbs, node = verbs.passive(participle(node.lemma)), node.without(thing)
        else:
            said = _subject(node, telling)
            is_plural = any(subject.is_plural for subject in node.every(*SUBJECTS)) or agrees_with_many(node)
    said += verbs.spelt(is_plural=is_plural, negation=negation(node), adverbs=_adverbs(node, telling))
    with telling.exactly(when=is_narrowed(node, said)):
        said += _rest(node, telling, verbs.joined_form, is_plural=is_plural)
    if opening and (not may_turn or ("," not in said and telling.takes("setting last", node))):
        return [*said, *opening]
    return [*opening, ",", *said] if opening else said


def _insist_on_plain_clause(node: Node, *, has_gap: bool) -> None:
    insist(len(node.every(*SUBJECTS)) == 1 and not node.child("mark"), "not a plain clause")
    insist(len(node.every("neg")) < 2, "two negations")
    insist(node.lemma != "do" or not POINTERS.intersection(core_words(node)), "a deed that is only pointed at")
    if not has_gap:
        is_relative = node.label == "ROOT" and node.opens_with_question_word and not node.child("advcl")
        has_object = node.child(*_OBJECTS)
        insist(not is_relative and (has_object or node.lemma not in _NEEDS_OBJECT), "a piece of a clause")


def _said_without_speaker(node: Node, telling: Telling) -> Node | None:
    """The object that takes the place of "we", "I" or "you". What the agent did stays the agent's."""
    thing, is_agent = node.child("dobj"), node.doer == "you" and node.is_past
    if thing and node.doer in SPEAKERS and not is_agent and can_turn(node, thing) and not telling.takes("active", node):
        return thing
    return None


def embedded_question(node: Node, telling: Telling) -> list[str]:
    """ "How does the lookup work" becomes "how the lookup worked"."""
    first = node.in_order()[0]
    insist(first.word in ("how", "what") and first in node.children and first is not node.subject, "odd question")
    return [first.word, *statement(node.without(first), telling, may_turn=first.word == "how")]


def _as_subject(thing: Node, telling: Telling) -> list[str]:
    first, *rest = noun_phrase(thing, telling, say)
    return ["they" if first == "them" else first, *rest]


def _subject(node: Node, telling: Telling) -> list[str]:
    subject = node.subject
    assert subject
    has_modal = bool(MODALS.intersection(node.auxiliaries))
    if subject.word == "you":
        insist(not has_modal and node.label != "advcl" and node.lemma not in NO_PASSIVE, "a you that may be anyone")
        return ["the", "agent" if node.is_past or node.auxiliaries[:1] == ["have"] else "code"]
    deed = (node.child("xcomp") if node.lemma in ("try", "keep", "go", "start") else None) or node
    if subject.word == "we" and deed.lemma in DONE_BY_CODE and not {"can", "could"} & set(node.auxiliaries):
        return ["the", "code"]
    if subject.word == "it" and has_dummy_subject(node):
        return ["it"]
    if subject.word in POINTERS and node.lemma == "be":
        insist(node.words[2:3] not in (["when"], ["why"], ["what"], ["where"]), "pointer")
    elif subject.word == "it" and "it" not in telling.known and "doing so" in telling.known and node.label == "ROOT":
        return ["doing", "so"]
    elif subject.word == "it" and node.lemma in _SEEMING and {"it", "that"} & telling.known == {"that"}:
        return ["that"]
    if subject.words in (["this"], ["that"]) and subject.tag == "DT" and node.lemma not in _CAUSING and not has_modal:
        subject = replace(subject, label="dobj")  # said as "it"
    if subject.is_verb:
        insist(subject.tag == "VBG" and not subject.subject, "odd subject")
        telling.known |= {"it"}
        return _as_it_stands(subject, telling)
    return noun_phrase(subject, telling, say)


def _adverbs(node: Node, telling: Telling) -> list[str]:
    """Those that stand before the verb."""
    adverbs = sorted((part for part in node.every("advmod", "intj") if part.at < node.at), key=lambda part: part.at)
    adverbs = [part for part in adverbs if part.words != ["first"] or node.words.count("first") == 1]
    for adverb in adverbs:
        is_plain = all(word.endswith("ly") or word in _MID_ADVERBS | _CHATTER for word in adverb.words)
        is_stray = (
            node.subject and adverb.at < node.subject.at and any(part.at < adverb.at for part in node.every("advcl"))
        )
        insist(not is_stray or _is_chatter(adverb), "an adverb between two clauses")
        insist(is_plain or adverb.words == ["no", "longer"], "odd adverb")
    return [word for part in adverbs for word in say(part, telling)]


def _fronted(node: Node, telling: Telling) -> list[str]:
    """The condition or phrase that opens a clause."""
    fronted = [part for part in node.children if part.at < node.at and part.label not in _BEFORE_VERB]
    insist(len(fronted) < 2 and all(part.label in ("advcl", "prep") for part in fronted), "fronted")
    known = telling.known
    with telling.exactly():
        said = [word for part in fronted for word in say(part, telling)]
    if fronted and fronted[0].label == "prep":  # in "for speed, it is cached", speed is not what is cached
        telling.known = known
    return said


def _rest(node: Node, telling: Telling, form: Form, *, is_plural: bool = False) -> list[str]:
    """All that follows a verb. A verb that is joined to it takes `form`."""
    parts = [part for part in node.children if part.at > node.at and part.label not in (*SUBJECTS, *_HELPERS)]
    parts = sorted((part for part in parts if not is_aside(part, node)), key=lambda part: part.at)
    parts, spare = telling.shortened(parts, lambda part: is_detail(part, node))
    with telling.dispensable(spare):  # in "diff the changes against them", they are not the changes
        insist(set(pronouns_after_prepositions(parts)) <= telling.known, "pronoun with nothing to point at")
    said: list[str] = []
    for part in parts:
        is_inner = part is not parts[-1] or part.words[0] in SUPPOSING
        with telling.dispensable(spare if part is spare else None), telling.exactly(when=is_inner):
            insist(part.label != "ccomp" or takes_clause(node, part), "a clause after a verb that takes none")
            insist(not is_afterthought(part), "an afterthought")
            if part.label == "conj" and part.is_verb:
                insist(not node.is_past or "now" not in part.words, "two times, which one tense would merge")
                comma = [] if any(join.at < part.at for join in node.every("cc")) else [","]
                said += [*comma, *_joined_verb(part, telling, form, is_plural=is_plural)]
            elif node.label == "relcl" and part is parts[-1] and part.label == "prep" and not part.children:
                said.append(part.word)  # "the cluster that it reports on"
            elif is_bare_participle(part) and part.lemma != "use":
                insist(part.after_comma, "a participle that may belong to anything")
                said += [",", *say(part, telling)]
            elif part.label == "advcl" and part.words[0] == "to" and telling.takes("in order to", part):
                said += ["in", "order", *say(part, telling)]
            else:
                said += say(part, telling)
    with telling.dispensable(spare):
        is_in_order = all(
            thing.at < phrase.at for thing in node.every("dobj") for phrase in parts if phrase.label == "prep"
        )
        insist(len(node.every("dobj")) < 2 and is_in_order and is_well_joined(parts), "odd ending")
    lacks_complement = not said and node.lemma in ("be", "do") and form != "participle"
    insist(not (lacks_complement and node.label in ("ROOT", "conj", "advcl")), "nothing after be")
    return said


def _joined_verb(node: Node, telling: Telling, form: Form, *, is_plural: bool) -> list[str]:
    if node.subject:
        return statement(node, telling)
    if (
        node.auxiliaries[:1] == ["to"]
        or (not node.auxiliaries and node.tag == "VBG" and form != "past")
        or (form, node.tag) == ("participle", "VBN")
    ):
        return _as_it_stands(node, telling)
    telling.note(node)
    if form == "past" or (node.is_finite and (node.auxiliaries or node.tag in ("VBZ", "VBD"))):
        insist(node.auxiliaries or node.tag != "VBG", "verbs that do not match")
        verbs: Verbs = backshifted(node)
        said = verbs.spelt(is_plural=is_plural, negation=negation(node), adverbs=_adverbs(node, telling))
    else:
        insist(not node.auxiliaries, "verbs that do not match")
        said = [*negation(node).split(), *_adverbs(node, telling), in_form(node, form)]
    insist(not _fronted(node, telling), "fronted")
    return [*said, *_rest(node, telling, form, is_plural=is_plural)]
