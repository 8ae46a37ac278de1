"""Holding the model's answer to the gates."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from goodcall.capture.judge.prompt import (
    CUT,
    PASTE,
    Correction,
    GivenVerdict,
    Judgment,
    TurnToJudge,
    example_wordings,
    shown_words,
)
from goodcall.moments.gates import FIELD_LIMITS, gate_wording, locate_evidence
from goodcall.moments.judgment import Category, Wording
from goodcall.moments.titles import given_title
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Turn

_NO_SUCH_PASSAGE = 'It is not in "user". Copy one unbroken passage of three words or more, letter for letter.'
_LONGEST_ECHO = 600
_STRONGEST = 3


@dataclass(frozen=True)
class Checked:
    verdict: GivenVerdict | None  # None: it confirmed a moment that it could not point to
    category: Category
    title: str | None = None
    strength: int = 1
    wording: Wording | None = None
    correction: Correction | None = None  # set when a refusal cost the verdict or the whole entry
    refusals: Sequence[str] | None = None  # their kinds, which hold no text; None if there was no entry to check


def widened(context: LeakContext, shown: Sequence[Turn]) -> LeakContext:
    """`context`, also refusing quotations from everything else that the model was shown."""
    texts = [*example_wordings(), *(turn.reply for turn in shown if turn.reply)]
    turns = [*shown, *(Turn(id="", host="", session="", file="", line=0, ts="", text=text) for text in texts)]
    others = [LeakContext.for_turn(turn, anonymized=False, repo=None, never_mention=()) for turn in turns]
    sources = dict.fromkeys(source for other in (context, *others) for source in other.sources)
    return dataclasses.replace(context, sources=tuple(sources))


def check(judgment: Judgment, entry: TurnToJudge, context: LeakContext) -> Checked:
    verdict: GivenVerdict | None = judgment.verdict
    if verdict == "confirmed" and judgment.category == "other":
        verdict = "candidate"
    is_wanted = verdict != "none" or entry.kept
    title = given_title(judgment.title) if is_wanted else None
    strength = min(max(judgment.strength or 1, 1), _STRONGEST)
    if verdict != "confirmed" and not (is_wanted and (judgment.summary or judgment.why_it_was_good)):
        return Checked(verdict, judgment.category, title)
    written = Wording(
        judgment.summary or "", judgment.why_it_was_good or "", judgment.user_signal, judgment.agent_context
    )
    if not (entry.turn.agent.words or entry.turn.agent.actions):
        written = msgspec.structs.replace(written, agent_context=None)  # it could only be a guess
    gated = gate_wording(written, context)
    wording, refused = gated.wording, {name: leak.message for name, leak in gated.refusals.items()}
    kinds: list[str] = [leak.kind for leak in gated.refusals.values()]
    if not _is_own_passage(judgment.evidence or "", entry.turn):
        wording, title, refused, kinds = None, None, {"evidence": _NO_SUCH_PASSAGE} | refused, ["evidence", *kinds]
        verdict = None if verdict == "confirmed" else verdict
    # A candidate is only ever reviewed, so its entry is not worth another call.
    needs_retry = wording is None and (verdict in ("confirmed", None) or entry.kept)
    correction = Correction(_bounded(judgment), refused) if needs_retry else None
    return Checked(verdict, judgment.category, title, strength, wording, correction, kinds)


def _is_own_passage(evidence: str, turn: Turn) -> bool:
    """The passage may run across a paste or a cut, with its marker or without."""

    def unmarked(text: str) -> str:
        return text.replace(PASTE, " ").replace(CUT, " ")

    shown = msgspec.structs.replace(turn, text=unmarked(shown_words(turn)), pastes=())
    return bool(locate_evidence(unmarked(evidence), shown) or locate_evidence(evidence, turn))


def _bounded(judgment: Judgment) -> Judgment:
    names = ("evidence", "title", *FIELD_LIMITS)
    texts = {name: text[:_LONGEST_ECHO] for name in names if (text := getattr(judgment, name))}
    return msgspec.structs.replace(judgment, **texts)
