"""The shapes of a whole turn that the writer words, and the entry that each one gives."""

import re
from collections.abc import Iterator

from goodcall.moments.judgment import Wording
from goodcall.moments.writer.clauses import order, statement
from goodcall.moments.writer.names import Names
from goodcall.moments.writer.words import (
    DETERMINERS,
    UnclearError,
    is_adverb,
    is_verb,
    spelt_out,
    word_set,
)
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.vocabulary import word_list
from goodcall.privacy.vocabulary.inflection import gerund, participle, stems

_OPENING = re.compile(r"(?i)(?:(?:no|nope|nah|ok|okay|wait|actually|hm+|and|also|but|please|pls)[,.!]? (?:- )?){0,4}")
_PART = r"(?:[^,;:.?!()\"]|\.(?=\w)|\(\)){1,150}?"
# Without a comma, "since" and "as" may tell a time or a role.
_LINK = (
    r"(?:[,;]| -)? because|(?:[,;]| -) (?:since|as)"
    r"| since(?= they | it |(?! [^,]{0,150}\b(?:was|were)\b))| as(?= (?:it|they|we) )"
    r"|(?P<comma>[,;:]| -)(?! (?:because|since|as) )"
)
_REASON = rf"(?:{_LINK}) (?P<reason>{_PART}(?:, (?:so|and|but|which) {_PART})?)[.!]?"
_REFUSAL = re.compile(rf"(?:do not|never|let'?s not|we should not) (?:ever )?(?P<act>{_PART}){_REASON}")
_STOP = re.compile(rf"(?:stop|avoid) (?P<gerund>[a-z]{{2,30}}ing)(?P<rest> {_PART}){_REASON}")
_CHOICE = re.compile(
    rf"(?:let'?s |just |we should )?(?:use|go with) (?P<new>{_PART}),? (?:instead of|rather than) (?P<old>{_PART})"
    + _REASON
)
_CUT = re.compile(rf"(?:let'?s |just )?(?P<act>(?:skip|drop|keep|leave) {_PART}){_REASON}")
_EDGE_CASE = re.compile(rf"(?:will|would) not (?:that|this|it) (?P<effect>{_PART}) (?:when|if) (?P<case>{_PART})\?")
# These turn a sentence round, or make its reason no reason.
_TWISTS = re.compile(
    r"\n|\b(?:(?:just|only|not|simply|merely) because|because of|never mind|kidding|jk|lol|obviously|apparently|who"
    r"|either|as (?:\w{1,20} ){1,3}(?:says?|said|agreed|discussed|suggests?|suggested|did|planned))\b"
    r"|\b(?:there|so)\W?$"
)
_IS_OR_HAS = re.compile(
    r"['’]s (?:\w{1,20} )?(?:\w{1,20}ed|broken|gotten|had|made|taken|bitten|become|grown) "
    r"(?!(?:by|in|into|on|to|for|from|with|at|as|and|so|when|if|across|every\w*|\w+ly|any\w+|now|there|here|up)\b)"
)
_NO_DECISION = word_set(
    "be worry forget bother panic hesitate think know care understand see like get have want need mind"
)
_WHERE = "in|into|to|on|from|inside|at|as|across|between|before|after|during|over"


def wordings(text: str, context: LeakContext) -> Iterator[Wording]:
    """Ways to word the turn, best first. Raises UnclearError if it fits a frame but cannot be read with certainty."""
    is_ambiguous = _IS_OR_HAS.search(text)
    text = _OPENING.sub("", spelt_out(text), count=1)
    text = text[:1].lower() + text[1:]
    if is_ambiguous or _TWISTS.search(text) or text.count("because") > 1:
        return
    names = Names(context)
    if found := _EDGE_CASE.fullmatch(text):
        case, effect = statement(names.hide(found["case"])), statement(f"it would {names.hide(found['effect'])}")
        yield Wording(f"Raised the case where {case}", f"The concern was that the change{effect.removeprefix('it')}")
        return
    if found := _CHOICE.fullmatch(text):
        summaries = _choice_summaries(*names.hide_choice(found["new"], found["old"]))
    elif found := _REFUSAL.fullmatch(text):
        summaries = _summaries("Rejected", "not be", names.hide(found["act"]))
    elif found := _STOP.fullmatch(text):
        verb = next(filter(is_verb, stems(found["gerund"])), "-")
        summaries = _summaries("Rejected", "not be", names.hide(verb + found["rest"]))
    elif found := _CUT.fullmatch(text):
        summaries = _summaries("Called for", "be", names.hide(found["act"]))
    else:
        return
    if found["comma"] and is_verb(found["reason"].split()[0]):
        raise UnclearError  # it may be a second order
    reason = statement(names.hide(found["reason"]))
    if "an alternative to" in summaries[0] and reason.startswith(("it ", "they ")):
        raise UnclearError  # the reason would seem to be about the only side that is named
    if summaries[0].startswith("Rejected") and "will" not in found["reason"]:
        reason = re.sub(r"\bwould ([a-z]+)\b", _would_have, reason)
    for summary in summaries:
        if summary.count(" ") == 1:  # "Rejected retrying" does not say what it was about
            summary += f" because {reason.partition(', so ')[0]}"
        yield Wording(summary, reason[0].upper() + reason[1:])


def _would_have(found: re.Match[str]) -> str:
    """What was rejected never happened, so "would charge" becomes "would have charged"."""
    verb = found[1]
    return f"would have {participle(verb)}" if is_verb(verb) and verb != "have" else found[0]


def _choice_summaries(*parts: str) -> list[str]:
    new, old, purpose = (order(f"use {part}")[1] for part in parts)
    choice = f"{new} {'to' if new == 'an alternative' else 'over'} {old}"
    # The second order repeats fewer of the user's words in a row.
    fronted = [f"{purpose[0].upper()}{purpose[1:]}, chose {choice}"] if purpose.startswith(("for ", "in ")) else []
    return [f"Chose {choice} {purpose}".strip(), *fronted]


def _summaries(stance: str, passive: str, act: str) -> list[str]:
    manner, act = ("just ", act[5:]) if act.startswith("just ") else ("", act)
    verb, rest = order(act.removesuffix(" there"))
    if verb in _NO_DECISION or re.search(r"\b(?:not|instead|never)\b|^(?:it|that|them|those|so|you)\b(?! \w+$)", rest):
        raise UnclearError
    prefix, hyphen, base = verb.rpartition("-")
    summaries = [f"{stance} {manner}{prefix}{hyphen}{gerund(base)} {rest}".strip()]
    # A long object repeats too many of the user's words in a row, so the verb moves into it.
    parts = re.fullmatch(rf"((?:[\w'-]{{1,30}} ){{1,5}}?)((?:{_WHERE}) .+)", rest)
    has_passive = not manner and verb not in ("let", "make", "help")
    if parts and has_passive and _is_one_thing(parts[1].split()) and not re.search(r"\b(?:and|or) \w+ing\b", rest):
        summaries.append(f"Asked that {parts[1]}{passive} {prefix}{hyphen}{participle(base)} {parts[2]}")
    return summaries


def _is_one_thing(words: list[str]) -> bool:
    small_words = word_list("function_words") - {"and", "of"}
    starts_well = words[0] in DETERMINERS - {"any"} or not (words[0] in small_words or is_adverb(words[0]))
    return starts_well and small_words.isdisjoint(words[1:]) and not is_adverb(words[-1])
