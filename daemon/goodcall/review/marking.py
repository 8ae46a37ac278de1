"""Capturing a turn that the screen missed."""

from goodcall.errors import UsageError
from goodcall.moments.decisions import RefusedError
from goodcall.moments.judgment import Assessment
from goodcall.moments.moment import Moment
from goodcall.moments.settling import keep_turn, settle
from goodcall.moments.workspace import Workspace
from goodcall.review.actions import checked_category
from goodcall.store.turn_index import IndexedTurn


def turns_to_mark(space: Workspace, session: str, words: str | None) -> list[IndexedTurn]:
    """The session's turns that hold `words`, latest first. A turn that only asks for a mark is left out."""
    wanted = " ".join((words or "").casefold().split())
    texts = ((item, " ".join(item.turn.own_words.casefold().split())) for item in space.turns.of_session(session))
    return [item for item, text in texts if text and wanted in text and "goodcall mark" not in text][::-1]


def mark(space: Workspace, id: str, category: str | None) -> Moment:
    """Keeps the turn as a confirmed moment. Being the user's own choice, it overrides an earlier drop."""
    with space.stores.locked():
        settle(space)
        item, old = space.turns.get(id), space.moments.get(id)
        if item is None or space.is_skipped(item.place):
            raise UsageError(f"{id[:8]} is no longer in the index")
        if old and old.is_captured:
            raise RefusedError(f"that turn is captured already, as {id[:8]}")
        screened = space.assessment(id) or Assessment("none")
        chosen = checked_category(category or (old or screened).category)
        keep_turn(space, item, chosen, screened.score)
        kept = space.moments.get(id)
        assert kept is not None
        return kept
