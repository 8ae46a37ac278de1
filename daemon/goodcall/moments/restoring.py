"""Bringing moments back: from the stores, the ledger, a model's past verdicts or a backup."""

from collections.abc import Iterable

from goodcall.moments.drafting import draft
from goodcall.moments.entries import as_stored, moment_from_lines
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace
from goodcall.store.jsonl import Record
from goodcall.store.turn_index import IndexedTurn


def restore_captures(space: Workspace) -> None:
    """Fills a new database with the moments that the stores hold, and their turns."""
    consent = space.consent
    main, sidecar = space.stores.main.entries(), space.stores.sidecar.entries()
    found = (moment_from_lines(line, main.get(id)) for id, line in sidecar.items())
    moments = {moment.id: moment for moment in found if moment and moment.id not in space.decisions.dropped}
    turns = (IndexedTurn(it.turn, it.place, consent.is_live(it.turn.ts, it.turn.host)) for it in moments.values())
    for id in space.admission.take_back(turns, stored_here=True):
        space.moments.save(_resumed(moments[id], space))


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


def restore_rejections(space: Workspace, ids: Iterable[str]) -> None:
    """Rejects again the captures in which a model found nothing, since the stores do not say which they are."""
    for moment in filter(None, map(space.moments.get, ids)):
        # Wording that is not due has a main line, which the user or another machine wrote.
        if moment.due or not moment.wording:
            space.moments.save(moment.rejected())


def restore_from_backup(space: Workspace, theirs: Moment, line: Record | None) -> None:
    """Takes in a backup's moment, whose main line here is `line`. Ours stands, unless theirs is further along."""
    ours = space.moments.get(theirs.id)
    is_further = theirs.is_captured or theirs.writer == "model"
    merged = theirs if ours is None or (is_further and not ours.is_captured) else ours
    space.moments.save(as_stored(merged, line) if merged.is_captured else merged)


def _resumed(moment: Moment, space: Workspace) -> Moment:
    """A sidecar line without its main line may be what a crash between the two appends left."""
    if moment.wording or moment.id in space.decisions.closed:
        return moment
    wording = draft(moment.turn, moment.place, space.config.current())
    return moment.worded(wording, "built-in").made_due() if wording else moment
