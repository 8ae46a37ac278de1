"""What the model is shown of a turn, and the shape of its answer."""

import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Literal

import msgspec

from goodcall.moments.judgment import Category
from goodcall.turn import Turn

ModelVerdict = Literal["confirmed", "candidate", "none"]

_USER_CHARACTERS, _AGENT_CHARACTERS, _NEIGHBOUR_CHARACTERS = 3600, 1200, 500
_ACTIONS, _ACTION_CHARACTERS = 4, 120
_PASTE, _CUT = "[pasted text left out]", "[…]"
_ARRIVALS = {
    "question_answer": "as the answer to the agent's question",
    "tool_rejection": "while rejecting the agent's tool call",
    "plan_rejection": "while rejecting the agent's plan",
    "approval_note": "while approving the agent's tool call",
    "queued_attachment": "while the agent was still working",
    "queue_only": "while the agent was still working",
    "command_args": "as the arguments of a command",
}


class Judgment(msgspec.Struct, kw_only=True):
    # Evidence comes first, so that the verdict is written after it.
    id: str
    evidence: str | None = None
    verdict: ModelVerdict
    category: Category = "other"
    summary: str | None = None
    why_it_was_good: str | None = None
    user_signal: str | None = None
    agent_context: str | None = None


class Answer(msgspec.Struct):
    judgments: list[Judgment]


class Correction(msgspec.Struct):
    """An answer that the gates refused, and why, by field."""

    answer: Judgment
    refused: dict[str, str]


@dataclass(frozen=True)
class Question:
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


def write_prompt(questions: Sequence[Question]) -> str:
    """Turns are numbered from 1. JSON keeps their text from passing for structure."""
    turns = [_shown(str(number), question) for number, question in enumerate(questions, 1)]
    return json.dumps({"turns": turns}, ensure_ascii=False, indent=1)


def is_own_request(turn: Turn) -> bool:
    """Whether a client has saved one of our prompts as if the user had typed it. Judging that would never end."""
    return '"turns": [\n  {\n   "id": "1",\n   "anonymize":' in turn.text[:100]


def _shown(id: str, question: Question) -> dict[str, object]:
    turn, correction = question.turn, question.correction
    said = turn.agent.words
    optional = {
        "said_before": [_own_words(other, _NEIGHBOUR_CHARACTERS) for other in question.before],
        "agent_said": said if len(said) <= _AGENT_CHARACTERS else _CUT + said[-_AGENT_CHARACTERS:],
        "agent_did": [action[:_ACTION_CHARACTERS] for action in turn.agent.actions[-_ACTIONS:]],
        "arrived": _ARRIVALS.get(turn.via),
        "user": _own_words(turn, _USER_CHARACTERS),
        "said_after": [_own_words(other, _NEIGHBOUR_CHARACTERS) for other in question.after],
        "kept": question.kept,
        "your_answer": correction and msgspec.to_builtins(correction.answer) | {"id": id},
        "refused": correction and correction.refused,
    }
    return {"id": id, "anonymize": question.anonymize} | {name: value for name, value in optional.items() if value}


def _own_words(turn: Turn, limit: int) -> str:
    parts = sorted([*((span, turn.text[slice(*span)]) for span in turn.own_spans), *((p, _PASTE) for p in turn.pastes)])
    words = " ".join(filter(None, (text.strip() for _, text in parts)))
    return words if len(words) <= limit else f"{words[: limit * 3 // 4]} {_CUT} {words[-(limit // 4) :]}"
