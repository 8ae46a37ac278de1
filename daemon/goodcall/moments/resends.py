"""A prompt that was cancelled, added to and sent again is one moment, not two."""

from goodcall.moments.judgment import Assessment
from goodcall.turn import Turn

_SHORTEST = 40
_LONG_OPENING = 200


def is_resend(turn: Turn, captured: Turn) -> bool:
    """Whether `turn` goes on from where `captured` ended, or opens as it does at length, with no reply between."""
    if (turn.session, turn.agent) != (captured.session, captured.agent):
        return False
    first, again = captured.own_words, turn.own_words
    if len(first) >= _LONG_OPENING:
        return again.startswith(first[:_LONG_OPENING])
    addition = again.removeprefix(first)
    return len(first) >= _SHORTEST and again.startswith(first) and bool(addition) and not addition[0].isalnum()


def as_resend(assessment: Assessment) -> Assessment:
    """It waits for review, beside the capture that it repeats, in case the addition is the better half."""
    return Assessment("review", assessment.category, assessment.score)
