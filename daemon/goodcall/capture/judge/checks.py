"""Holding the model's answer to the gates."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from goodcall.capture.judge.prompt import Correction, Judgment, ModelVerdict, Question, example_wordings
from goodcall.moments.gates import FIELD_LIMITS, gate_wording, locate_evidence
from goodcall.moments.judgment import Category, Wording
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Turn

_NO_SUCH_PASSAGE = 'It is not in "user". Copy one unbroken passage of three words or more, letter for letter.'
_LONGEST_ECHO = 600


@dataclass(frozen=True)
class Checked:
    verdict: ModelVerdict | None  # None: it confirmed a moment that it could not point to
    category: Category
    wording: Wording | None = None
    correction: Correction | None = None  # set when a refusal cost the verdict or the whole entry


def widened(context: LeakContext, shown: Sequence[Turn]) -> LeakContext:
    """`context`, also refusing quotations from everything else that the model was shown."""
    turns = [*shown, *(msgspec.structs.replace(shown[0], text=example) for example in example_wordings())]
    others = [LeakContext.for_turn(turn, anonymized=False, repo=None, never_mention=()) for turn in turns]
    sources = dict.fromkeys(source for other in (context, *others) for source in other.sources)
    return dataclasses.replace(context, sources=tuple(sources))


def check(judgment: Judgment, question: Question, context: LeakContext) -> Checked:
    verdict: ModelVerdict | None = judgment.verdict
    if verdict == "confirmed" and judgment.category == "other":
        verdict = "candidate"
    has_entry = bool(judgment.summary or judgment.why_it_was_good) and (verdict != "none" or question.kept)
    if verdict != "confirmed" and not has_entry:
        return Checked(verdict, judgment.category)
    written = Wording(
        judgment.summary or "", judgment.why_it_was_good or "", judgment.user_signal, judgment.agent_context
    )
    if not (question.turn.agent.words or question.turn.agent.actions):
        written = msgspec.structs.replace(written, agent_context=None)  # it could only be a guess
    gated = gate_wording(written, context)
    wording, refused = gated.wording, {name: leak.message for name, leak in gated.refusals.items()}
    if not locate_evidence(judgment.evidence or "", question.turn):
        wording, refused = None, {"evidence": _NO_SUCH_PASSAGE} | refused
        verdict = None if verdict == "confirmed" else verdict
    # A candidate is only ever reviewed, so its entry is not worth another call.
    needs_retry = wording is None and (verdict in ("confirmed", None) or question.kept)
    return Checked(
        verdict, judgment.category, wording, Correction(_bounded(judgment), refused) if needs_retry else None
    )


def _bounded(judgment: Judgment) -> Judgment:
    texts = {name: text[:_LONGEST_ECHO] for name in ("evidence", *FIELD_LIMITS) if (text := getattr(judgment, name))}
    return msgspec.structs.replace(judgment, **texts)
