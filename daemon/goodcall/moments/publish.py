"""The one writer of a moment's lines, in both stores. Every step can be repeated, so a crash only delays it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from goodcall import clock
from goodcall.moments.drafting import draft_within
from goodcall.moments.entries import as_stored, main_line, revised_line, revised_sidecar_line, sidecar_line
from goodcall.moments.gates import gate_wording
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace
from goodcall.store.jsonl import Record


@dataclass(frozen=True)
class _Change:
    moment: Moment
    old_line: Record | None  # in the main store
    new_line: Record | None


def publish(
    space: Workspace, moments: Iterable[Moment], *, reworded: Collection[str] = (), dropped: Collection[str] = ()
) -> list[Moment]:
    """Makes both stores and the database agree with these captured moments. Returns those that got a new line.

    A main line that is there already keeps its words, unless its id is in `reworded`. The lines of `dropped` go.
    Each store is rewritten at most once.
    """
    stores = space.stores
    with stores.locked():
        allowed = []
        for moment in moments:
            if space.is_skipped(moment.place):
                space.moments.remove(moment.id)
            else:
                allowed.append(moment)
        lines = stores.main.entries_for(moment.id for moment in allowed)
        changes = {each.id: _change(space, each, lines.get(each.id), reworded=each.id in reworded) for each in allowed}
        _revise_lines(space, changes, dropped)
        added = [change.moment for change in changes.values() if _add_lines(space, change)]
        # Last, so that a moment stays due until both of its lines are safe.
        with space.db.transaction():
            for change in changes.values():
                space.moments.save(change.moment.written())
            if added:
                space.db.set_fact("last_capture", clock.stamp())
    return added


def with_missing_lines(space: Workspace) -> list[Moment]:
    """The moments that have lost a line without the user's say, as when a sync client loses it."""
    stores = space.stores
    with stores.locked():
        return [
            moment
            for moment in space.moments.written()
            if moment.id not in stores.sidecar or (moment.wording and moment.id not in stores.main)
        ]


def make_due(space: Workspace, moment: Moment) -> None:
    """Has whichever of its lines is missing written again."""
    space.moments.save(moment.made_due())


def _change(space: Workspace, moment: Moment, old: Record | None, *, reworded: bool) -> _Change:
    if old and not reworded:
        return _Change(moment, old, old | {"category": moment.category})
    if moment.phase == "rejected":
        return _Change(moment, old, None)
    # The rules may have tightened since the moment was worded.
    context = space.leak_context(moment)
    if moment.wording and (gated := gate_wording(moment.wording, context).wording):
        moment = moment.worded(gated, moment.writer)
    elif moment.wording and (drafted := draft_within(moment.turn, context)):
        moment = moment.worded(drafted, "built-in")
    else:
        return _Change(as_stored(moment.unworded(), old), old, old)
    assert moment.wording
    line = main_line(moment.turn, moment.place, moment.category, moment.wording, anonymized=context.anonymized)
    return _Change(moment, old, line)


def _revise_lines(space: Workspace, changes: dict[str, _Change], dropped: Collection[str]) -> None:
    main, sidecar = space.stores.main, space.stores.sidecar
    revised = {id: change for id, change in changes.items() if change.old_line not in (None, change.new_line)}

    def in_main(line: Record) -> Record | None:
        if change := revised.get(line["id"]):
            return change.new_line and revised_line(line, change.new_line, latest=change.old_line or line)
        return None if line["id"] in dropped else line

    def in_sidecar(line: Record) -> Record | None:
        if change := changes.get(line["id"]):
            return revised_sidecar_line(line, change.moment)
        return None if line["id"] in dropped else line

    # The shared store goes first: a sidecar line alone is only an unworded capture.
    if revised or any(id in main for id in dropped):
        main.revise(in_main)
    if any(id in sidecar for id in (*dropped, *changes)):
        sidecar.revise(in_sidecar)


def _add_lines(space: Workspace, change: _Change) -> bool:
    """Appends whichever line is missing, the sidecar's first, and says whether one was."""
    added = space.stores.sidecar.add(sidecar_line(change.moment))
    if change.new_line and not change.old_line:
        added |= space.stores.main.add(change.new_line)
    return added
