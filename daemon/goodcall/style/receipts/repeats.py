"""Two sessions means said twice: a replay, a fork or a long prompt pasted again counts once."""

from goodcall.style.receipts.wordruns import runs_of, share_within, words_of
from goodcall.turn import Turn

_LONG_PROMPT = 200
_SAME_SHARE = 0.7
_COMPARED = 20_000


class Repeats:
    """Give it one rule's quotes, oldest first."""

    def __init__(self) -> None:
        self._marks: set[object] = set()
        self._long_runs: set[int] = set()

    def is_repeat(self, turn: Turn, quote: str) -> bool:
        marks = {turn.id, turn.replay_key or turn.id, (turn.ts, turn.text)}
        repeat = not self._marks.isdisjoint(marks)
        self._marks |= marks
        if len(own := turn.own_words[:_COMPARED]) >= _LONG_PROMPT:
            words = words_of(own)
            # A template is often pasted with a new task around it, so the quote's surroundings count by themselves.
            at = max(own.find(quote[:40]), 0)
            around = (own[max(at + len(quote) - _LONG_PROMPT, 0) :][:_LONG_PROMPT], own[at : at + _LONG_PROMPT])
            repeat = (
                repeat
                or share_within(words, self._long_runs) >= _SAME_SHARE
                or any(len(part) == _LONG_PROMPT and self._was_seen(part) for part in around)
            )
            self._long_runs |= runs_of(words)
        return repeat

    def _was_seen(self, part: str) -> bool:
        return share_within(words_of(part)[1:-1], self._long_runs) == 1
