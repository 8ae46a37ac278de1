"""What only the rest of a conversation can tell about a turn: why it was said."""

from collections.abc import Sequence

from goodcall.capture.screen.objections import is_brief_objection
from goodcall.moments.judgment import Assessment
from goodcall.moments.spans import gives_a_reason
from goodcall.turn import Turn


def second_look(turns: Sequence[Turn], screened: Sequence[Assessment | None]) -> dict[str, Assessment]:
    """By id, the objections that the screen passed over and that the next turn explains, raised to review.

    A turn with no assessment is only context.
    """
    return {
        turn.id: Assessment("review", assessment.category, assessment.score)
        for turn, assessment, following in zip(turns, screened, turns[1:], strict=False)
        if assessment and assessment.verdict == "none" and assessment.category != "other"
        if gives_a_reason(following) and is_brief_objection(turn.own_words)
    }
