"""The built-in writer. It words a one-sentence turn that fits a frame, and refuses every other turn."""

from goodcall.moments.gates import gate_wording
from goodcall.moments.judgment import Wording
from goodcall.moments.writer.frames import wordings
from goodcall.moments.writer.words import UnclearError
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Turn

_LONGEST_TURN = 300  # characters


def is_short_and_own(turn: Turn) -> bool:
    """Whether the turn could fit a frame at all."""
    text = turn.text.strip()
    return not (turn.pastes or len(text) > _LONGEST_TURN or text in turn.agent.words)


def write_entry(turn: Turn, context: LeakContext) -> Wording | None:
    """The gated prose of the turn's entry, or None if it cannot be worded faithfully."""
    try:
        found = wordings(turn.text.strip(), context) if is_short_and_own(turn) else []
    except UnclearError:
        return None
    return next(filter(None, (gate_wording(each, context).wording for each in found)), None)
