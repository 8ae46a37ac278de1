"""The review's events in the ledger. Each lists `ids`, and none holds any text.

keep    with `categories` by id, which is how a promotion is recorded too
edit    the user has worded these
plain   promoted to plain
drop    with `undecided` if they were only left over when a review was finished
finish  closes the review window; its `sessions` are empty after a finished capture was worded by hand.
        `unnamed_in` is a hash of the user's folder, if they left the choice of session to us
settle  the stores and the database agree with every event before this one
"""

import dataclasses

from goodcall import clock
from goodcall.errors import GoodcallError
from goodcall.moments.drafting import leak_context
from goodcall.moments.judgment import Category
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.leaks import LeakContext
from goodcall.store.jsonl import Record
from goodcall.store.ledger import Ledger
from goodcall.store.turn_index import IndexedTurn


class RefusedError(GoodcallError):
    """A well-formed action that the review does not allow."""

    code = "refused"


def unsettled_events(ledger: Ledger) -> list[Record]:
    events = ledger.events("keep", "edit", "plain", "drop", "finish", "settle")
    last = max((place for place, event in enumerate(events) if event["kind"] == "settle"), default=-1)
    return events[last + 1 :]


def dropped_ids(ledger: Ledger) -> set[str]:
    """Only `mark` can keep a moment after it was dropped."""
    last = {id: event["kind"] for event in ledger.events("keep", "drop") for id in event.get("ids", ())}
    return {id for id, kind in last.items() if kind == "drop"}


def dropped_on_purpose(ledger: Ledger) -> set[str]:
    """A moment that was only left undecided here keeps its line, if another machine wrote one."""
    chosen = (event for event in ledger.events("drop") if not event.get("undecided"))
    return dropped_ids(ledger) & {id for event in chosen for id in event.get("ids", ())}


def kept_categories(events: list[Record]) -> dict[str, Category]:
    return {id: category for event in events for id, category in event.get("categories", {}).items()}


def finished_at(ledger: Ledger, session: str) -> str | None:
    return max((event["ts"] for event in ledger.events("finish") if session in event["sessions"]), default=None)


def sessions_in_hand(space: Workspace) -> list[str]:
    """Those of the latest decision, if it was made within the hour and no review has been finished since."""
    events = space.ledger.events("keep", "drop", "finish")
    for last in [event for event in events if event["kind"] != "finish" or event["sessions"]][-1:]:
        if last["kind"] != "finish" and last["ts"] > clock.ago(minutes=60):
            return list(dict.fromkeys(item.turn.session for id in last["ids"] if (item := space.turns.get(id))))
    return []


def gate_for(space: Workspace, item: Moment | IndexedTurn) -> LeakContext:
    promoted = space.ledger.names("plain", item.turn.id)
    return leak_context(item.turn, item.place, space.config.current(), promoted=promoted)


def restore_decisions(space: Workspace) -> None:
    """Brings a rebuilt database up to date with the ledger, or one that lost its last commits with the power."""
    ledger = space.ledger
    dropped, categories = dropped_ids(ledger), kept_categories(ledger.events("keep"))
    windows = {id: event["kind"] for event in ledger.events("keep", "finish") for id in event["ids"]}
    with space.db.transaction():
        for id, review in space.db.rows("SELECT id, review FROM moments WHERE review != 'closed'"):
            if id in dropped:
                space.moments.remove(id)
            elif id in windows and (review, windows[id]) != ("kept", "keep") and (moment := space.moments.get(id)):
                if moment.stage == "queued":
                    moment = dataclasses.replace(moment.filed_under(categories.get(id, moment.category)), stage="due")
                if moment.stage == "stored" and moment.wording and ledger.names("edit", id):
                    moment = dataclasses.replace(moment, writer="user")
                space.moments.save(dataclasses.replace(moment, review="kept" if windows[id] == "keep" else "closed"))
