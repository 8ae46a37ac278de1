"""The human turn: the unit that every other part works on."""

from typing import Literal

import msgspec

from goodcall.outcome import Outcome, OutcomeCommit, OutcomeRequest

Span = tuple[int, int]
"""Start and end offsets into a text, as for a slice."""

Via = Literal[
    "prompt",
    "after_wrapper",
    "queue_only",
    "queued_attachment",
    "question_answer",
    "tool_rejection",
    "plan_rejection",
    "approval_note",
    "command_args",
    "spoken",  # in a voice mode, whose model may have chosen the words
]


class AgentMove(msgspec.Struct, frozen=True):
    """The end of what the agent said and did just before a turn."""

    words: str = ""
    actions: tuple[str, ...] = ()  # oldest first, such as "Edit src/pay.py" or "Bash make clean"


class Turn(msgspec.Struct, frozen=True, kw_only=True):
    id: str  # the same for every copy of the turn, in any file and on any machine
    host: str
    session: str
    file: str
    line: int
    ts: str  # the record's own time, as ISO 8601 in UTC with milliseconds: 2026-03-01T09:30:00.000Z
    text: str
    via: Via = "prompt"
    pastes: tuple[Span, ...] = ()  # sorted, disjoint parts of `text` that the user did not write
    agent: AgentMove = AgentMove()
    reply: str = ""  # the start of the agent's first prose after the turn; empty if there is none, or none yet
    commits: tuple[OutcomeCommit, ...] = ()  # these two are looked for in the daemon, once the turn has a moment
    pull_requests: tuple[OutcomeRequest, ...] = ()
    cwd: str | None = None
    branch: str | None = None
    remote: str | None = None  # the git remote's URL, where the host recorded it
    replay_key: str | None = None  # shared with a replay that was given a new id and time
    provider: str | None = None  # who ran the session's model, where the transcript says: "anthropic", "ollama"

    @property
    def date(self) -> str:
        return self.ts[:10]

    @property
    def outcome(self) -> Outcome | None:
        """What came of it, if anything is known to have."""
        if not (self.reply or self.commits or self.pull_requests):
            return None
        return Outcome(reply=self.reply or None, commits=self.commits, pull_requests=self.pull_requests)

    @property
    def own_spans(self) -> list[Span]:
        """The parts of `text` that the user wrote."""
        edges = [0, *(edge for paste in self.pastes for edge in paste), len(self.text)]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]

    @property
    def own_words(self) -> str:
        """`text` without its pastes."""
        return "\n".join(filter(None, (self.text[start:end].strip() for start, end in self.own_spans)))
