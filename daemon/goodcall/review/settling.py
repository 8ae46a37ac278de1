"""Carries out the decisions that the ledger records. Every step can be repeated, so a crash only delays them."""

import dataclasses
from collections.abc import Iterator

from goodcall import clock
from goodcall.moments.decisions import (
    dropped_ids,
    dropped_on_purpose,
    gate_for,
    kept_categories,
    unsettled_events,
)
from goodcall.moments.drafting import draft_within
from goodcall.moments.entries import as_stored, main_line, revised_line, sidecar_line
from goodcall.moments.gates import gate_wording
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.store.jsonl import Record


@dataclasses.dataclass(frozen=True)
class _Kept:
    moment: Moment
    old_line: Record | None
    new_line: Record | None  # None leaves the main store as it is


def settle(space: Workspace) -> None:
    """At most one rewrite of each store, however many decisions there are."""
    if not unsettled_events(space.ledger):
        return
    with space.stores.locked():
        events = unsettled_events(space.ledger)
        dropped = _named(events, "drop") & dropped_ids(space.ledger)
        kept = {item.moment.id: item for item in _kept(space, events) if item.moment.id not in dropped}
        _rewrite(space, dropped & dropped_on_purpose(space.ledger), kept)
        for item in kept.values():
            if space.stores.sidecar.add(sidecar_line(item.moment)):
                space.db.set_fact("last_capture", clock.stamp())
            if item.new_line and not item.old_line:
                space.stores.main.add(item.new_line)
        with space.db.transaction():
            for item in kept.values():
                space.moments.save(item.moment)
            for id in dropped:
                space.moments.remove(id)
            for id in _named(events, "finish"):
                space.db.run("UPDATE moments SET review = 'closed' WHERE id = ?", id)
        space.ledger.record("settle")


def _named(events: list[Record], kind: str) -> set[str]:
    return {id for event in events if event["kind"] == kind for id in event.get("ids", ())}


def _kept(space: Workspace, events: list[Record]) -> Iterator[_Kept]:
    categories, edited, plain = kept_categories(events), _named(events, "edit"), _named(events, "plain")
    lines = space.stores.main.entries() if categories else {}
    for id, category in categories.items():
        moment = space.moments.get(id)
        if moment is None or policy_for(moment.place, space.config.current()).skipped:
            continue
        old = lines.get(id)
        moment = (moment if id in edited else as_stored(moment, old)).filed_under(category)
        moment = dataclasses.replace(moment, review="kept", stage="stored")
        if old is None or id in edited or id in plain:
            yield _worded(space, moment, old, afresh=id in plain)
        else:
            yield _Kept(moment, old, None if old.get("category") == category else old | {"category": category})


def _worded(space: Workspace, moment: Moment, old: Record | None, *, afresh: bool) -> _Kept:
    """Under the rules as they are now. The built-in writer never replaces a model's words or the user's."""
    context = gate_for(space, moment)
    wording = gate_wording(moment.wording, context).wording if moment.wording else None
    needs_words = wording is None or (afresh and moment.writer == "built-in")
    if needs_words and (drafted := draft_within(moment.turn, context)):
        wording, moment = drafted, dataclasses.replace(moment, writer="built-in")
    if wording is None:
        return _Kept(as_stored(dataclasses.replace(moment, wording=None, writer=None), old), old, None)
    line = main_line(moment.turn, moment.place, moment.category, wording, anonymized=context.anonymized)
    return _Kept(dataclasses.replace(moment, wording=wording), old, line)


def _rewrite(space: Workspace, dropped: set[str], kept: dict[str, _Kept]) -> None:
    def in_main(line: Record) -> Record | None:
        item = kept.get(line["id"])
        if item is None or item.old_line is None or item.new_line is None:
            return None if line["id"] in dropped else line
        return revised_line(line, item.new_line, latest=item.old_line)

    def in_sidecar(line: Record) -> Record | None:
        if item := kept.get(line["id"]):
            return line | {"category": item.moment.category}
        return None if line["id"] in dropped else line

    main, sidecar = space.stores.main, space.stores.sidecar
    # The shared store goes first: a sidecar line alone is only an unworded capture.
    if any(id in main for id in dropped) or any(item.old_line and item.new_line for item in kept.values()):
        main.revise(in_main)
    if any(id in sidecar for id in (*dropped, *kept)):
        sidecar.revise(in_sidecar)
