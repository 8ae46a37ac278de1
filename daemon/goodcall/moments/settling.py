"""Carries out the decisions that the ledger records. Every step can be repeated, so a crash only delays them."""

from goodcall.moments.decisions import Keep, Settle, Unsettled
from goodcall.moments.drafting import draft_within
from goodcall.moments.entries import as_stored
from goodcall.moments.judgment import Assessment, Category, Wording
from goodcall.moments.moment import Moment
from goodcall.moments.publish import publish
from goodcall.moments.workspace import Workspace
from goodcall.store.jsonl import Record
from goodcall.store.turn_index import IndexedTurn


def settle(space: Workspace) -> None:
    """Makes the stores and the database agree with the decisions that are not carried out yet."""
    decisions = space.decisions
    if not decisions.unsettled:
        return
    with space.stores.locked():
        unsettled = decisions.unsettled
        lines = space.stores.main.entries_for(unsettled.kept)
        moments = filter(None, map(space.moments.get, unsettled.kept))
        publish(
            space,
            [_as_kept(space, moment, lines.get(moment.id), unsettled) for moment in moments],
            reworded=unsettled.edited | unsettled.plain,
            dropped=unsettled.dropped & decisions.dropped_on_purpose,
        )
        with space.db.transaction():
            for id in unsettled.dropped:
                space.moments.remove(id)
            for moment in filter(None, map(space.moments.get, unsettled.finished & decisions.closed)):
                space.moments.save(moment.closed())
        decisions.record(Settle())


def keep_turn(space: Workspace, item: IndexedTurn, category: Category, score: float) -> None:
    """Keeps a turn at the user's word, whether or not the screen found it. The caller holds the stores' lock."""
    id = item.turn.id
    space.moments.save(space.moments.get(id) or Moment.found(item, Assessment("review", category, score)))
    space.decisions.record(Keep([id], {id: category}))
    settle(space)


def hold_edit(space: Workspace, id: str, wording: Wording) -> None:
    """Stores the user's wording until their edit is settled, since the ledger holds no text."""
    if moment := space.moments.get(id):
        space.moments.save(moment.worded(wording, "user"))


def _as_kept(space: Workspace, moment: Moment, line: Record | None, unsettled: Unsettled) -> Moment:
    """The moment as the user kept it. The built-in writer gets another try, but never at a model's or their words."""
    id = moment.id
    moment = (moment if id in unsettled.edited else as_stored(moment, line)).kept(unsettled.kept[id])
    needs_words = moment.wording is None or (id in unsettled.plain and moment.writer == "built-in")
    if needs_words and (wording := draft_within(moment.turn, space.leak_context(moment))):
        return moment.worded(wording, "built-in")
    return moment
