"""What only the rest of a conversation can tell about a turn: that the agent conceded it, or why it was said."""

import bisect
import re
from collections.abc import Sequence
from typing import Literal

from goodcall.moments.judgment import Assessment
from goodcall.transcripts.events import AgentText, Event
from goodcall.transcripts.options import Options
from goodcall.transcripts.tail import Batch, read_new
from goodcall.turn import Turn

RaisedVerdict = Literal["capture", "review"]

_NEARLY_CONFIRMED = 0.4
_BRIEF = 400  # characters; in a longer turn, one objecting phrase says little
_OPENING = 240  # characters of the agent's reply
_LONGEST_READ = 2000
_BYTES_AT_A_TIME = 1024 * 1024

_CONCEDES = re.compile(
    r"\b(?:you(?:'re| are| were) (?:\w{1,12}ly )?(?:right|correct)|my mistake|i was wrong|i (?:missed|overlooked)"
    r"|(?:good|great|nice|excellent|fair|valid) (?:catch|point|call|eye|insight|observation|concern|instinct))\b"
)
_OBJECTS = re.compile(
    r"\b(?:don'?t(?! (?:know|see|think|understand|worry|care|have|get))|do not|shouldn'?t|instead|rather than|no need"
    r"|(?:won|wouldn|isn|doesn)'?t (?:that|this|it|we)|why (?:not|do we|are we)|do we (?:really|even|still))\b"
)
_GIVES_REASON = re.compile(
    r"\W{0,5}(?:because|bc|cuz|otherwise|the reason (?:is|being)|that way|it's because)\b,? \S+ \S+ \S"
)


def second_look(turns: Sequence[Turn], screened: Sequence[Assessment | None]) -> dict[str, RaisedVerdict]:
    """The turns that deserve more than the screen gave them. One with no assessment is only context."""
    found: dict[str, RaisedVerdict] = {}
    replies = _Replies()
    for turn, assessment, following in zip(turns, screened, [*turns[1:], None], strict=False):
        if assessment is None:
            continue
        if assessment.verdict == "review":
            if assessment.score >= _NEARLY_CONFIRMED and replies.concede(turn, following):
                found[turn.id] = "capture"
        elif assessment.verdict == "none" and _is_brief_objection(turn):
            is_explained = following is not None and gives_a_reason(following)
            if is_explained or replies.concede(turn, following):
                found[turn.id] = "review"
    return found


def gives_a_reason(turn: Turn) -> bool:
    """Whether the turn opens by explaining the one before it."""
    return bool(_GIVES_REASON.match(_plain(turn.own_words)))


class _Replies:
    """Reads a transcript at most once, and keeps none of its text."""

    def __init__(self) -> None:
        self._by_file: dict[str, list[tuple[int, bool]]] = {}

    def concede(self, turn: Turn, following: Turn | None) -> bool:
        if turn.file not in self._by_file:
            self._by_file[turn.file] = _read_replies(turn.file)
        replies = self._by_file[turn.file]
        if not replies:  # the transcript is gone, but the index has the end of each reply
            return following is not None and _concedes(following.agent.words)
        place = bisect.bisect(replies, (turn.line, True))
        if place == len(replies):
            return False
        line, concedes = replies[place]
        return concedes and (following is None or following.file != turn.file or line < following.line)


def _read_replies(path: str) -> list[tuple[int, bool]]:
    """The line of each thing that the agent said, and whether it opens with a concession."""
    replies: list[tuple[int, bool]] = []

    def note(event: Event, line: int) -> None:
        if isinstance(event, AgentText) and event.text.strip():
            replies.append((line, _concedes(event.text)))

    options = Options(on_event=note)
    batch: Batch | None = None
    try:
        while batch is None or batch.more:
            batch = read_new(path, batch.cursor if batch else None, budget=_BYTES_AT_A_TIME, options=options)
    except OSError:
        return []
    return sorted(replies)


def _is_brief_objection(turn: Turn) -> bool:
    return len(turn.own_words) <= _BRIEF and bool(_OBJECTS.search(_plain(turn.own_words)))


def _concedes(words: str) -> bool:
    return bool(_CONCEDES.search(_plain(words[:_OPENING])))


def _plain(text: str) -> str:
    return text[:_LONGEST_READ].lower().replace("’", "'")
