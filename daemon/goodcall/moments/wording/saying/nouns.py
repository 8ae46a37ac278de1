"""Reporting a noun phrase, with no name in it and no word that points back into the conversation."""

from collections.abc import Callable
from dataclasses import replace

from goodcall.moments.wording.reading.nodes import SUBJECTS, Node
from goodcall.moments.wording.saying.recasting import recast
from goodcall.moments.wording.saying.telling import Telling, insist
from goodcall.moments.wording.word_classes import LIGHT_WORDS, SPEAKERS, words
from goodcall.privacy.vocabulary import is_everyday, word_list

Say = Callable[[Node, Telling], list[str]]

_DETERMINERS = {"this": "the", "that": "the", "these": "the", "those": "the", "our": "the", "my": "the", "your": "the"}
_SPOKEN_OF = {"we": "the project", "us": "the project", "i": "the developer", "me": "the developer"}
_BEFORE = words("det predet poss amod compound nummod nmod quantmod advmod preconj")
_AFTER = words("prep relcl acl cc conj advmod nummod amod advcl case npadvmod")
_INDEFINITES = words(
    "everything nothing anything something someone somebody nobody everyone everybody anyone anybody none itself "
    "themselves both all some any most many much more less each either"
)
_OF_THE_MOMENT = words("today yesterday tomorrow above below following screenshot lol sorry thanks")
_SINGLING = words("first second same whole")
_NEVER_BARE = words(
    """
    user agent default client server browser developer customer caller file folder function test script job table
    query request response header parser worker model message threshold command branch session database
    """
)
_BARE_ON_PURPOSE = words("sense track care use mode time place support access control review")
_TIMES = words("morning afternoon evening night week month year")
_ANYTHING_HAS = words("value name state type content result output size behavior")
_POINTED_AT = words("day time case way point kind format order")
_PADDING = words("actual whole entire current proper specific existing")


def noun_phrase(node: Node, telling: Telling, say: Say, *, bare: bool = False) -> list[str]:
    """`say` reports the phrases and clauses that hang from it. `bare`: it takes no article that it lacks."""
    node = recast(node, telling)
    before = [child for child in sorted(node.children, key=lambda child: child.at) if child.at < node.at]
    after = [child for child in sorted(node.children, key=lambda child: child.at) if child.at > node.at]
    after = [
        child
        for child in after
        if not (
            child.label == "appos"
            and (child.is_name or child.word in ("all", "both", "itself", "themselves"))
            and not child.children
        )
    ]
    after = [
        replace(child, label="conj") if child.label == "appos" and child.words[0] == "not" else child for child in after
    ]
    insist(all(child.label in _BEFORE for child in before), "odd word before a noun")
    after, spare = telling.shortened(after, lambda part: _is_detail(part, node))
    with telling.dispensable(spare):
        insist(all(child.label in _AFTER and not is_afterthought(child) for child in after), "odd word after a noun")
    insist(not any(part.label == "conj" and part.word in ("nobody", "nothing") for part in after), "a clause as a noun")
    insist(is_well_joined(after), "link with nothing after it")
    if node.words == ["each", "other"] or (node.words == ["parallel"] and node.label == "pobj"):
        head = node.words
    elif node.is_name:
        head = _for_name(node, before, telling)
    elif node.words == ["main"]:
        head = ["the", "main", "branch"]
    elif is_noun(node):
        head = _common_noun(node, before, telling, say, bare=bare)
    else:
        head = [*(word for child in before for word in say(child, telling)), *_pronoun(node, telling)]
    with telling.dispensable(spare):
        return [*head, *(word for child in after for word in _listed(child, node, say(child, telling)))]


def _listed(part: Node, first: Node, said: list[str]) -> list[str]:
    is_after_link = any(join.at < part.at for join in first.every("cc"))
    return [",", *said] if part.label == "conj" and not is_after_link else said


def is_afterthought(part: Node) -> bool:
    """A phrase after a comma may belong to anything before it."""
    return part.label == "prep" and part.in_order()[0].after_comma


def is_well_joined(parts: list[Node]) -> bool:
    """Whether each "and" joins something, and each thing that is joined has its "and"."""
    labels = " ".join(part.label for part in parts)
    if parts and parts[-1].label == "cc" and parts[-1].child("pobj", "pcomp"):  # "instead of that"
        return is_well_joined(parts[:-1])
    if "cc" in labels.split():
        return labels.rfind("conj") > labels.rfind("cc ") and parts[-1].label != "cc"
    return all(part.child("cc") or part.words[0] == "not" for part in parts if part.label == "conj")


def is_noun(node: Node) -> bool:
    has_article = bool(node.child("det") and node.token.readings.noun)
    return (node.tag.startswith("NN") or has_article) and node.word not in _INDEFINITES and node.word != "one"


def _is_detail(part: Node, noun: Node) -> bool:
    """Whether the noun still means something without this phrase."""
    if (
        noun.lemma in LIGHT_WORDS
        or not (is_noun(noun) or noun.is_name)
        or noun.having("same", "only", "other", "different")
    ):
        return False
    return part.label in ("relcl", "acl", "appos") or (
        part.label == "prep" and part.word not in ("of", "per", "between")
    )


def _pronoun(node: Node, telling: Telling) -> list[str]:
    telling.note(node)
    if node.word.endswith(("one", "body")) and node.word in _INDEFINITES:
        telling.known |= {"they"}
    if node.word in SPEAKERS:
        insist(node.word in _SPOKEN_OF, "you")
        return _SPOKEN_OF[node.word].split()
    if node.word == "that" and node.tag == "WDT" and telling.takes("which", node):
        return ["which"]
    if node.word in ("it", "they", "them") or (node.words == ["both"] and node.label != "nsubj"):
        insist(("it" if node.word == "it" else "they") in telling.known, "pronoun with nothing to point at")
    elif node.word in ("this", "that", "these", "those") and node.tag != "WDT":
        insist(node.word in ("this", "that") and "that" in telling.known, "pointer")
        return ["that" if node.label in ("nsubj", "nsubjpass") else "it"]
    else:
        is_one = node.word == "one" and "it" in telling.known and not node.having("this", "that")
        insist(is_one or node.word in _INDEFINITES or node.tag in ("CD", "WDT", "WP", "EX"), "not a noun")
        insist(node.tag != "CD" or node.children or _is_amount(node), "a number that counts something unsaid")
        insist(node.word != "one" or is_one or node.having("of"), "one of what")
    return [node.word]


def _is_amount(number: Node) -> bool:
    """Such as 404 or 2GB. A small number by itself is an option, or counts things named earlier."""
    if number.token.kind != "number":
        return number.word == "zero"
    return len(number.word) > (1 if number.label == "pobj" else 2) or number.word[-1].isalpha()


def _for_name(node: Node, before: list[Node], telling: Telling) -> list[str]:
    name = node.token.name
    described = [child for child in before if child.label != "det"]
    insist(all(child.label in ("compound", "poss") or child.tag == "JJ" for child in described), "described name")
    insist(not name.unsure and not any(child.word in ("no", "any", "every", "each") for child in before), "odd name")
    insist(not (name.product and node.having("a", "an")), "a product's name, used as a plain word")
    said = name.alone
    insist(said and not (name.vague and node.child("conj")), "name with no stand-in")
    insist(not described or not name.vague, "described name")
    insist(not (name.vague and said.startswith("a ") and node.label in SUBJECTS), "a subject that could be anything")
    insist(not any(child.token.readings.verb for child in described), "a verb taken for a noun")
    if name.product and said.startswith("the ") and node.label in ("dobj", "conj"):
        said = f"a {said.removeprefix('the ')}"
    if name.product and telling.stand_ins[-1:] == [said] and node.label in ("dobj", "conj"):
        return ["another"]
    insist(said not in telling.stand_ins or said == "the project", "two names with one stand-in")
    telling.note(node)
    telling.stand_ins.append(said)
    telling.known |= {"they" if name.plural else "it"}
    if name.vague:
        telling.blanks += said != "the project" and not name.pointed_at
    else:
        telling.topics.add(said)
        telling.content.add(said)
    article, *rest = said.split()
    adjectives = [child.word for child in described if child.tag == "JJ" and child.word not in _PADDING]
    insist(not adjectives or (article in ("the", "a") and "particular" not in rest), "described name")
    insist("own" not in adjectives and not any(child.children for child in described), "described name")
    return [article, *adjectives, *rest]


def _common_noun(node: Node, before: list[Node], telling: Telling, say: Say, *, bare: bool) -> list[str]:
    readings = node.token.readings
    is_activity = "gerund" in readings.forms
    is_deed = bool(readings.verb and node.child("det") and readings.forms & {"base", "s"})  # "a rewrite"
    is_rare = readings.guessed and not readings.is_known and len(node.word) > 3 and not is_everyday(node.word)
    insist(readings.noun or is_activity or is_deed or is_rare or node.word in ("people", "others"), "not a noun")
    insist(node.word not in _OF_THE_MOMENT and (node.word != "ones" or "they" in telling.known), "of the moment")
    if before and before[0].word in ("only", "just", "even") and not before[0].children:
        return [before[0].word, *_common_noun(node, before[1:], telling, say, bare=bare)]
    determiners = [child for child in before if child.label in ("det", "poss", "predet")]
    described = [child for child in before if child not in determiners]
    insist(before[: len(determiners)] == determiners and len(described) < 4, "odd word before a noun")
    insist(all(child.label != "advmod" for child in described), "odd word before a noun")
    opening = [word for child in determiners for word in _determiner(child, node, telling, say)]
    insist(len(determiners) < 2 or opening[0] in ("all", "both", "such", "half"), "two determiners")
    modifiers, lost_name = _modifiers(described, telling, say, is_definite=opening == ["the"])
    is_plural = readings.plural or node.word == "people"
    is_counted = not (is_plural or readings.mass or is_activity)
    insist(not (is_plural and opening[-1:] in (["a"], ["an"]) and modifiers[:1] != ["few"]), "article before a plural")
    if modifiers[:1] == ["particular"] and opening in ([], ["the"]):
        opening = ["a"] if is_counted else []
    if lost_name:
        telling.blanks += 1
        if opening in ([], ["a"], ["an"]) or (opening == ["the"] and not modifiers):
            opening = ["certain"] if is_plural else ["a", "particular"] if is_counted or opening else ["certain"]
    elif not opening and is_counted and _lacks_article(node, described, bare=bare):
        opening = ["a" if node.label == "attr" or bare else "the"]
    insist("own" not in modifiers[1:] and not any(word[:-1] in _TIMES for word in modifiers), "a lost apostrophe")
    if modifiers[-1:] == [node.lemma]:  # a name's stand-in may end in the noun: "cron jobs"
        modifiers.pop()
    if modifiers[:1] == ["own"] and opening == ["the"]:
        opening = ["the", "project's"]
    telling.note(node)
    return [*opening, *modifiers, readings.spelling]


def _lacks_article(node: Node, described: list[Node], *, bare: bool) -> bool:
    if any(part.word in _SINGLING for part in described):
        return True
    if node.child("nummod") or node.lemma in _BARE_ON_PURPOSE or node.having("next", "last"):
        return False
    if bare and not any(part.label == "amod" for part in described):
        return False
    if node.label == "pobj":  # "in order", "by hand", "at startup": idioms are too many to list
        return node.lemma in _NEVER_BARE and not node.child("conj")
    return node.label in (*SUBJECTS, "dobj", "attr") and node.lemma in word_list("nouns")


def _determiner(part: Node, noun: Node, telling: Telling, say: Say) -> list[str]:
    if part.word == "a" and noun.words == ["a", "default"] and telling.takes("the default", part):
        return ["the"]
    insist(part.word != "this" or noun.word not in _TIMES, "of the moment")
    if part.word in ("this", "that", "these", "those") and noun.lemma in _POINTED_AT:
        return ["those" if noun.is_plural else "that"]
    if part.word in _DETERMINERS:
        return [_DETERMINERS[part.word]]
    if part.label == "poss" and part.child("case"):
        *first, last = noun_phrase(part.without(part.child("case")), telling, say)
        return [*first, last + ("'" if last.endswith("s") and part.is_plural else "'s")]
    if part.word in ("its", "their", "his", "her"):
        has_owner = {"its": "it", "their": "they"}.get(part.word) in telling.known
        telling.blanks += not has_owner and noun.lemma in _ANYTHING_HAS
        return [part.word if has_owner else "the"]
    insist(part.tag in ("DT", "PDT", "WDT", "WP") and not part.children, "odd determiner")
    if part.word == "all" and len(noun.every("det", "poss", "predet")) > 1 and telling.takes("all of", part):
        return ["all", "of"]
    return [part.word]


def _modifiers(described: list[Node], telling: Telling, say: Say, *, is_definite: bool) -> tuple[list[str], bool]:
    """The words between a determiner and its noun, and whether a name was left out of them."""
    said: list[str] = []
    lost_name = False
    for modifier in described:
        if modifier.word in _PADDING and not modifier.children and is_definite and telling.takes("unpadded", modifier):
            continue
        for part in modifier.in_order():
            insist(part.label not in ("det", "poss", "prep", "pobj", "relcl", "appos", "dobj"), "odd modifier")
            insist(part.label != "neg" or modifier.word in ("many", "much"), "odd modifier")
            if part.is_name:
                name = part.token.name
                insist(not name.unsure and not modifier.child("conj"), "odd name")
                said += name.modifier.split()
                telling.content.update(name.modifier.split())
                lost_name = lost_name or not name.modifier
                telling.topics.update(name.modifier.split())
            else:
                readings = part.token.readings
                insist(not (part.label == "compound" and (readings.plural and readings.verb)), "verb or plural")
                insist(
                    readings.is_known
                    or part.tag not in ("NN", "NNP", "NNS", "VB", "DT", "PRP")
                    or part.label == "quantmod",
                    "odd modifier",
                )
                insist(part.word not in _OF_THE_MOMENT, "of the moment")
                telling.note(part)
                said.append(readings.spelling or part.word)
    return said, lost_name
