"""What the model is shown of a turn, and the shape of its answer."""

import functools
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Literal

import msgspec

from goodcall.models.language.question import Question
from goodcall.moments.judgment import Category
from goodcall.turn import Turn

GivenVerdict = Literal["confirmed", "candidate", "none"]

PASTE, CUT = "[pasted text left out]", "[…]"

_USER_CHARACTERS, _AGENT_CHARACTERS, _REPLY_CHARACTERS, _NEIGHBOUR_CHARACTERS = 2400, 600, 280, 400
_ACTIONS, _ACTION_CHARACTERS = 2, 70
_ARRIVALS = {
    "question_answer": "as the answer to the agent's question",
    "tool_rejection": "while rejecting the agent's tool call",
    "plan_rejection": "while rejecting the agent's plan",
    "approval_note": "while approving the agent's tool call",
    "queued_attachment": "while the agent was still working",
    "queue_only": "while the agent was still working",
    "command_args": "as the arguments of a command",
}


class Judgment(msgspec.Struct, kw_only=True, omit_defaults=True):
    # Evidence comes first, so that the verdict is written after it.
    id: str | int
    evidence: str | None = None
    verdict: GivenVerdict
    category: Category = "other"
    strength: int | None = None
    title: str | None = None
    summary: str | None = None
    why_it_was_good: str | None = None
    user_signal: str | None = None
    agent_context: str | None = None


class Answer(msgspec.Struct):
    judgments: list[Judgment]
    none: list[str | int] = []

    def by_number(self) -> dict[str, Judgment]:
        """Leaves out a turn that is judged twice, unless both times as "none"."""
        dismissed = {str(id) for id in self.none} - {str(it.id) for it in self.judgments if it.verdict == "none"}
        judgments = [*self.judgments, *(Judgment(id=id, verdict="none") for id in dismissed)]
        given = Counter(str(judgment.id) for judgment in judgments)
        return {str(judgment.id): judgment for judgment in judgments if given[str(judgment.id)] == 1}


class Correction(msgspec.Struct):
    """An answer that the gates refused, and why, by field."""

    answer: Judgment
    refused: dict[str, str]
    viewer: str | None = None  # who gave it. It may quote other turns, so it is shown to nobody else


@dataclass(frozen=True)
class TurnToJudge:
    turn: Turn
    anonymize: bool
    kept: bool = False
    before: Sequence[Turn] = ()
    after: Sequence[Turn] = ()
    correction: Correction | None = None

    @property
    def turns(self) -> list[Turn]:
        """Every turn that it shows some of."""
        return [*self.before, self.turn, *self.after]


@functools.cache
def instructions() -> str:
    return resources.files(__package__).joinpath("instructions.txt").read_text("utf-8")


def example_wordings() -> list[str]:
    """A weak model copies these in place of an answer."""
    return [line[2:] for line in instructions().splitlines() if line.startswith("> ")]


def question_about(purpose: str, entries: Sequence[TurnToJudge]) -> Question[Answer]:
    """Turns are numbered from 1, a line each. JSON keeps their text from passing for structure."""
    lines = ",\n".join(as_line(entry, number) for number, entry in enumerate(entries, 1))
    ids = dict.fromkeys(turn.id for entry in entries for turn in entry.turns if turn.id)  # a trial's have none
    return Question(purpose, instructions(), f'{{"turns":[\n{lines}\n]}}', Answer, list(ids))


def as_line(entry: TurnToJudge, number: int = 1) -> str:
    turn, correction, id = entry.turn, entry.correction, str(number)
    said, replied = " ".join(turn.agent.words.split()), " ".join((turn.reply or "").split())
    optional = {
        "said_before": [shown_words(other, _NEIGHBOUR_CHARACTERS) for other in entry.before],
        "agent_said": said if len(said) <= _AGENT_CHARACTERS else CUT + said[-_AGENT_CHARACTERS:],
        "agent_did": [action[:_ACTION_CHARACTERS] for action in turn.agent.actions[-_ACTIONS:]],
        "arrived": _ARRIVALS.get(turn.via),
        "user": shown_words(turn),
        "agent_replied": replied if len(replied) <= _REPLY_CHARACTERS else replied[:_REPLY_CHARACTERS] + CUT,
        "said_after": [shown_words(other, _NEIGHBOUR_CHARACTERS) for other in entry.after],
        "kept": entry.kept,
        "your_answer": correction and msgspec.to_builtins(correction.answer) | {"id": id},
        "refused": correction and correction.refused,
    }
    shown = {"id": id, "anonymize": entry.anonymize} | {name: value for name, value in optional.items() if value}
    return json.dumps(shown, ensure_ascii=False, separators=(",", ":"))


def shown_words(turn: Turn, limit: int = _USER_CHARACTERS) -> str:
    """The user's own words, with a marker for each paste and for the middle of a long turn."""
    parts = sorted([*((span, turn.text[slice(*span)]) for span in turn.own_spans), *((p, PASTE) for p in turn.pastes)])
    words = " ".join(filter(None, (text.strip() for _, text in parts)))
    return words if len(words) <= limit else f"{words[: limit * 2 // 3]} {CUT} {words[-(limit // 3) :]}"
