"""Turning a decision and its reason into two sentences that say enough and quote nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from goodcall.moments.gates import gate_wording
from goodcall.moments.judgment import Wording
from goodcall.moments.wording.pairing.surroundings import Pair
from goodcall.moments.wording.saying.reasons import reason
from goodcall.moments.wording.saying.summaries import summary
from goodcall.moments.wording.saying.telling import CUT, Choice, Telling, UnsayableError, insist
from goodcall.privacy.leaks import LeakContext, count_quotations

_MOST_WORDS = 26
_MOST_RECASTINGS = 3
# What only a wrong parse leads to.
_STUMBLES = re.compile(
    r"(?i)\b(?:here|than like|(\w{2,20}) \1|be(?:en)? being"
    r"|(?:before|after|in|on|for|with|of|at) (?:before|after|to|if|when|with)"
    r"|(?<!the )(?<!that )(?<!exact )(?<!those )same"
    r"|(?:an?|the) (?:an?|the)|(?:an?|the|and|or|but|to|of|than|if|when|just|as (?:long|soon|far|much))$)\b"
)


class _Sentence(NamedTuple):
    text: str
    telling: Telling
    faults: int


def compose(pair: Pair, context: LeakContext) -> Wording:
    first = _unquoted(partial(summary, pair), frozenset(), context)
    insist(len(first.telling.content) > 3 * first.telling.blanks and _is_full(first.telling), "summary says too little")
    is_nameless = first.telling.topics and all("particular" in topic for topic in first.telling.topics)
    insist(not is_nameless or "another" in first.text, "only an unnamed product")
    known = frozenset() if pair.reason_is_first else first.telling.known | {"that"}
    if pair.decision.kind == "act" and known:
        known |= {"doing so"}
    if pair.needs_sequel:
        return _completed(first, pair, known, context)
    if pair.sequel:
        with suppress(UnsayableError):
            return _completed(first, pair, known, context)
    return _completed(first, pair._replace(sequel=None), known, context)


def _is_full(telling: Telling) -> bool:
    """A sentence that lost a detail must have plenty left."""
    return len(telling.content) > (3 if telling.states_fact else 1) or all(kind != CUT for kind, _ in telling.chosen)


def _completed(first: _Sentence, pair: Pair, known: frozenset[str], context: LeakContext) -> Wording:
    second = _unquoted(partial(reason, pair), known, context)
    insist(_adds_enough(first.telling, second.telling, pair), "reason says too little")
    wording = gate_wording(Wording(first.text, second.text), context).wording
    if not wording:
        raise UnsayableError("refused by a gate")
    return wording


def _adds_enough(first: Telling, second: Telling, pair: Pair) -> bool:
    news, fact = second.content - first.content, pair.reason.node
    is_sharp = pair.tie != "remark" and (news & second.topics or fact.is_troubling or fact.denies)
    if len(news) <= max(2 * second.blanks, 0 if is_sharp else 1) or not _is_full(second):
        return False
    if len(news) < 2 and "the change" in second.stand_ins:  # "the change failed"
        return False
    is_impression = len(news) < 3 and fact.lemma in ("seem", "feel", "sound", "look") and not fact.is_troubling
    if is_impression or (pair.tie == "remark" and set(first.stand_ins) & set(second.stand_ins)):
        return False
    return len(news | first.content) > (2 if first.topics else 3) or len(first.topics | second.topics) > 1


def _unquoted(tell: Callable[[Telling], list[str]], known: frozenset[str], context: LeakContext) -> _Sentence:
    """The plainest telling, recast one step at a time while it repeats the user's words."""

    def attempt(chosen: frozenset[Choice]) -> _Sentence:
        telling = Telling(chosen, known=known)
        try:
            text = _text(tell(telling))
        except UnsayableError as error:
            if error.remedy is None or error.remedy in chosen:
                raise
            return attempt(chosen | {error.remedy})
        clumsiness = max(0, len(text.split()) - _MOST_WORDS) + (text.lower().count("the project") > 1)
        return _Sentence(text, telling, count_quotations(text, context) + clumsiness)

    best = attempt(frozenset())
    for _ in range(_MOST_RECASTINGS):
        if not best.faults:
            break
        recast = [best]
        untried = set(best.telling.offered) - best.telling.chosen
        for choice in sorted(untried, key=lambda choice: (choice[0] == CUT, choice)):
            with suppress(UnsayableError):
                recast.append(attempt(best.telling.chosen | {choice}))
        best = min(recast, key=lambda sentence: sentence.faults)
    insist(not best.faults, "would be a quotation, or clumsy")
    insist(not _STUMBLES.search(best.text), "stumbles")
    return best


def _text(said: list[str]) -> str:
    text = re.sub(r"(?: ,| and) (?=rather than)", " ", " ".join(said)).replace(" , ,", ",").replace(" ,", ",")
    text = text.replace(" 's", "'s")
    text = re.sub(r"\ban? (?=(\w+))", lambda found: f"{_article(found[1])} ", text)
    return text[:1].upper() + text[1:]


def _article(word: str) -> str:
    if word[:2].isupper():
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    return "an" if re.match(r"(?!us[aeu]|uni[^mn]|uti|one|eu)[aeiou]|hour|hon|8|1[18]\b", word.lower()) else "a"
