"""The shapes of a whole turn that the writer words, and the entry that each one gives."""

import re

from goodcall.moments.judgment import Wording
from goodcall.moments.topics import topic_of
from goodcall.moments.writer.clauses import order, statement
from goodcall.moments.writer.names import Names
from goodcall.moments.writer.words import PREPOSITIONS, UnclearError, is_noun, is_verb, is_whole_noun, spelt_out
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.vocabulary.inflection import gerund, participle

_OPENING = re.compile(
    r"(?i)(?:(?:no|nope|nah|ok|okay|oh|hey|wait|actually|hm+|and|also|but|so|please|pls)[,.!]? (?:- )?){0,4}"
)
_PART = r"(?:`[^`]*+`|[^,;:.?!()\"`]|[.:](?=[\w:])|\(\w?\)){1,150}?"
# Without a comma, "since" and "as" may tell a time or a role.
_LINK = (
    r"(?:[,;]| -)? because|(?:[,;]| -) (?:since|as)| (?:since|as)(?= (?:it|they|we) )"
    r"|(?<!ed) since(?! [^,]{0,150}\b(?:was|were)\b)|(?P<comma>[,;:]| -)(?! (?:because|since|as) )"
)
_WHY = rf"(?:{_LINK}) (?P<reason>{_PART}(?:, (?:so|and|but|which) {_PART})?)[.!]?"
_ORDER = re.compile(
    rf"(?:(?P<no>(?:do not|never|let'?s not|we should not) (?:ever )?|(?:stop|avoid) (?=\w+ing ))"
    rf"|(?:let'?s |just )?(?=(?:skip|drop|keep|leave) ))(?P<just>just )?(?P<act>{_PART}){_WHY}"
)
_CHOICE = re.compile(
    rf"(?:let'?s |just |we should )?(?:use|go with) (?P<new>{_PART}),? (?:instead of|rather than) (?P<old>{_PART})"
    + _WHY
)
_EDGE_CASE = re.compile(rf"(?:will|would) not (?:that|this|it) (?P<effect>{_PART}) (?:when|if) (?P<case>{_PART})\?")
# These turn a sentence round, or make its reason no reason.
_TWISTS = re.compile(
    r"\n|\b(?:(?:just|only|not|simply|merely) because|because of|never mind|kidding|jk|lol|obviously|apparently"
    r"|either|as (?:\w{1,20} ){1,3}(?:says?|said|agreed|discussed|suggests?|suggested|did|planned))\b"
    r"|\b(?:there|so)\W?$|because.*because| except | over .* (?:instead of|rather than) "
)
_NO_DECISION = re.compile(
    r"(?:be|worry|forget|bother|panic|hesitate|think|know|care|understand|see|like|get|have|want|need|mind)\b"
    r"|.*\b(?:instead|never|(?<!was )(?<!were )not)\b|\S+ (?:it|that|them|those|so)$"
)
_SETTING = re.compile(
    r"(?P<head>(?:(?! (?:and|but|so|that|which|who|when|if|too|only) ).)+ (?<!ould )(?<! not )(?<! to )(?P<last>\S+)) "
    r"(?P<setting>(?:during|after|before|under|when|if|while|unless|without|across) "
    r"(?!.*\b(?:and|so|its?|they|them|their)\b).+)"
)


def wordings(text: str, context: LeakContext) -> list[Wording]:
    """Ways to word the turn, best first. Raises UnclearError if it fits a frame but cannot be read with certainty."""
    text = _OPENING.sub("", spelt_out(text), count=1)
    text, hide = text[:1].lower() + text[1:], Names(context).hide
    if _TWISTS.search(text):
        return []
    if found := _EDGE_CASE.fullmatch(text):
        case, effect = statement(hide(found["case"])), statement(f"it would {hide(found['effect'])}")
        return [Wording(f"Raised the case where {case}", f"The concern was that the change{effect.removeprefix('it')}")]
    if found := _CHOICE.fullmatch(text):
        summaries = _choice_summaries(order(hide(f"use {found['new']} over {found['old']}"))[1], found["reason"])
    elif found := _ORDER.fullmatch(text):
        summaries = _order_summaries(*order(hide(found["act"])), is_refusal=bool(found["no"]), just=found["just"] or "")
    if not found or (found["comma"] and is_verb(found["reason"].split()[0])):  # that may be a second order
        return []
    reason = hide(found["reason"])
    reasons = [statement(reason), statement(reason, first_only=True)]
    if summaries[0].startswith("Rejected") and "will" not in reason:
        reasons = [re.sub(r"\bwould (not |n?ever )?([a-z]+)\b(?!.* and )", _would_have, each) for each in reasons]
    if re.fullmatch(r"\w+ \S+|Chose one option over another|Rejected using a particular option", summaries[0]):
        # Alone, this summary would not say what the turn was about.
        has_subject = summaries[0].count(" ") == 1 or len(topic_of(reasons[1])) > 2
        summaries = [f"{summaries[0]} because {reasons[1]}"] * has_subject
    # A long reason repeats too many of the user's words in a row, so its setting moves to the front.
    reasons += [
        f"{it['setting']}, {it['head']}" for it in map(_SETTING.fullmatch, reasons) if it and is_noun(it["last"])
    ]
    return [Wording(summary, why[0].upper() + why[1:]) for summary in summaries for why in reasons]


def _would_have(found: re.Match[str]) -> str:
    """What was rejected never happened, so "would charge" becomes "would have charged"."""
    negation, verb = found.groups("")
    done = "been" if verb == "be" else participle(verb)
    return f"would {negation}have {done}" if verb == "be" or (is_verb(verb) and verb != "have") else found[0]


def _choice_summaries(choice: str, reason: str) -> list[str]:
    choice = re.sub(r"^a particular (.+) over another \1\b", r"one \1 over another", choice)
    choice = choice.replace("over a particular option", "over an alternative")
    if not re.match(r"(?:it|they|that)\b", reason):  # which would seem to be about the only side that is named
        choice = choice.replace("a particular option over", "an alternative to")
    return [f"Chose {choice}", re.sub(r"Chose (.*) for (.*)", r"For \2, chose \1", f"Chose {choice}")]


def _order_summaries(verb: str, rest: str, *, is_refusal: bool, just: str) -> list[str]:
    prefix, hyphen, base = verb.rpartition("-")
    rest = re.sub("(?:^| )(?:in )?there$", "", rest)
    if _NO_DECISION.match(f"{base} {rest}"):
        raise UnclearError
    words = re.sub(rf"^(?:it|that(?= (?:{'|'.join(PREPOSITIONS)}) ))\b", "something", rest).split()
    summaries = [["Rejected" if is_refusal else "Called for", f"{just}{prefix}{hyphen}{gerund(base)}", *words]]
    # A long object repeats too many of the user's words in a row, so the verb moves into it.
    cut = next((place for place, word in enumerate(words) if word in PREPOSITIONS - {"of"} | {"when", "while"}), 0)
    is_bound = just or base in ("let", "make", "help") or "or" in words or "than" in words
    if cut and is_whole_noun(words[:cut]) and not is_bound:
        passive = f"{'not ' * is_refusal}be {prefix}{hyphen}{participle(base)}"
        summaries.append(["Asked that", *words[:cut], passive, *words[cut:]])
    return [" ".join(summary) for summary in summaries]
