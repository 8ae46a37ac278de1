"""Finds where else in the index the words of some turns live on: in their resends, and in what the agent said."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from goodcall.moments.agent_text import agent_text, outcome_text
from goodcall.privacy.leaks import QUOTATION_WORDS
from goodcall.privacy.quotations import Passages, words_of
from goodcall.privacy.vocabulary import word_list
from goodcall.turn import Turn

_LEAST_OVERLAP = 0.8  # of the shorter turn's words
_SHORTEST_TELLING_WORD = 4


def resends(session: Sequence[Turn], ids: Collection[str]) -> set[str]:
    """The other turns of a session, given in order, that say again what one of `ids` says."""
    found = set(ids)
    texts = {turn.id: f" {' '.join(words_of(turn.own_words))} " for turn in session}
    pairs = [pair for pair in itertools.pairwise(session) if _is_sent_again(*pair)]
    for first, second in (*pairs, *reversed(pairs)):  # both ways along a chain of resends
        if first.id in found or second.id in found:
            found |= {first.id, second.id}
    long_texts = [texts[id] for id in found & texts.keys() if len(texts[id].split()) >= QUOTATION_WORDS]
    found.update(id for id, text in texts.items() if id not in found and any(long in text for long in long_texts))
    return found - set(ids)


def quoting(
    session: Sequence[Turn], going: Sequence[Turn], ids: Collection[str], titles: dict[str, str]
) -> Iterator[str]:
    """The turns of a session that stay, but whose agent text or model's title may give away one of `going`.

    `session` is in order, and `going` are the turns to be erased that it holds or, as a fork, has replayed.
    """
    own = {turn.id for turn in session}
    first = next((place for place, turn in enumerate(session) if turn.id in ids), 0)
    first = 0 if any(turn.id not in own for turn in going) else first
    answers = {after.id for turn, after in itertools.pairwise(session) if turn.id in ids}
    answers.update(turn.id for turn in session[:1] if turn.id not in ids and first == 0)
    known = [turn.own_words for turn in session if turn.id not in ids] + [agent_text(turn) for turn in session[:first]]
    telling = _telling_words(" ".join(turn.text for turn in going)) - set(words_of(" ".join(known)))
    passages = Passages(turn.text for turn in going)
    for place, turn in enumerate(session):
        text = "\n".join((agent_text(turn) if place >= first else "", outcome_text(turn), titles.get(turn.id, "")))
        if turn.id in ids or not text.strip():
            continue
        if turn.id in answers or not telling.isdisjoint(words_of(text)) or passages.are_quoted_in(text):
            yield turn.id


def _is_sent_again(first: Turn, second: Turn) -> bool:
    """Whether `first` was cancelled, changed a little or added to, and sent again as `second`."""
    if first.reply or second.agent.words not in ("", first.agent.words):
        return False
    shorter, longer = sorted((words_of(turn.own_words) for turn in (first, second)), key=len)
    if not second.agent.words:  # its text may have been left out, so the agent may well have answered
        return len(shorter) > 1 and longer[: len(shorter)] == shorter
    return len(shorter) > 1 and len({*shorter} & {*longer}) >= _LEAST_OVERLAP * len({*shorter})


def _telling_words(text: str) -> set[str]:
    words = (word for word in words_of(text) if len(word) >= _SHORTEST_TELLING_WORD or not word.isalpha())
    return set(words).difference(word_list("function_words"))
