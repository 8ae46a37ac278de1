"""Capturing a turn that the screen missed."""

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.moments.decisions import RefusedError
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.review.actions import checked_category
from goodcall.review.settling import settle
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
        if item is None or policy_for(item.place, space.config.current()).skipped:
            raise UsageError(f"{id[:8]} is no longer in the index")
        if old and old.stage != "queued":
            raise RefusedError(f"that turn is captured already, as {id[:8]}")
        nearest, score = space.db.rows("SELECT category, score FROM turns WHERE id = ?", id)[0]
        chosen = checked_category(category or (old.category if old else nearest) or "other")
        if old is None:
            space.moments.save(
                Moment(
                    turn=item.turn,
                    place=item.place,
                    state="candidate",
                    category=chosen,
                    score=score or 0,
                    found_at=clock.stamp(),
                )
            )
        space.ledger.record("keep", ids=[id], categories={id: chosen})
        settle(space)
        return space.moments.select("id = ?", id)[0]
