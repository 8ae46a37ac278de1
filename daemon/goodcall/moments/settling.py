"""Carries out the decisions that the ledger records. Every step can be repeated, so a crash only delays them."""

from goodcall.moments.decisions import Settle, Unsettled
from goodcall.moments.drafting import draft_within
from goodcall.moments.entries import as_stored
from goodcall.moments.moment import Moment
from goodcall.moments.publish import publish
from goodcall.moments.workspace import Workspace
from goodcall.store.jsonl import Record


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


def restore_decisions(space: Workspace) -> None:
    """Brings a rebuilt database up to date with the ledger, or one that lost its last commits with the power."""
    decisions = space.decisions
    with space.db.transaction():
        for id, phase in space.moments.unclosed_phases().items():
            is_behind = id in decisions.closed or (id in decisions.kept and phase != "kept")
            if id in decisions.dropped:
                space.moments.remove(id)
            elif is_behind and (moment := space.moments.get(id)):
                if moment.is_captured and moment.wording and id in decisions.edited:
                    moment = moment.worded(moment.wording, "user")
                # A capture's category is its line's, which may have been edited since the keep.
                moment = moment.kept(moment.category if moment.is_captured else decisions.kept.get(id))
                space.moments.save(moment.closed() if id in decisions.closed else moment)


def _as_kept(space: Workspace, moment: Moment, line: Record | None, unsettled: Unsettled) -> Moment:
    """The moment as the user kept it. The built-in writer gets another try, but never at a model's or their words."""
    id = moment.id
    moment = (moment if id in unsettled.edited else as_stored(moment, line)).kept(unsettled.kept[id])
    needs_words = moment.wording is None or (id in unsettled.plain and moment.writer == "built-in")
    if needs_words and (wording := draft_within(moment.turn, space.leak_context(moment))):
        return moment.worded(wording, "built-in")
    return moment
