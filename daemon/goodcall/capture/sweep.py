"""The end of a session, and the second look that it gets with the whole conversation in view."""

import dataclasses
import time

from goodcall import clock
from goodcall.capture.capture import moment_for
from goodcall.moments.decisions import finished_at
from goodcall.moments.judgment import Assessment
from goodcall.moments.workspace import Workspace
from goodcall.review.hindsight import second_look
from goodcall.review.settling import settle

_SECONDS_AT_A_TIME = 5  # a long history is swept a little each minute


def end_quiet_sessions(space: Workspace) -> list[str]:
    """Ends the sessions that have gone quiet, latest first, and returns their ids."""
    quiet_minutes = space.config.current().capture.session_quiet_minutes
    settle(space)  # a decision whose write failed
    deadline, ended = time.monotonic() + _SECONDS_AT_A_TIME, []
    for session in reversed(space.turns.quiet_sessions(clock.ago(minutes=quiet_minutes))):
        if time.monotonic() > deadline:
            break
        end_session(space, session)
        ended.append(session)
    return ended


def end_session(space: Workspace, session: str) -> None:
    """Whatever the second look finds waits for review. A turn that is captured, dropped or reviewed is left alone."""
    # First, so that a turn typed meanwhile reopens it, and so that one odd session cannot hold up the rest.
    space.turns.mark_ended(session)
    items = {item.turn.id: item for item in space.turns.of_session(session)}
    screened = _still_open(space, session)
    found = second_look([item.turn for item in items.values()], [screened.get(id) for id in items])
    for id, verdict in found.items():
        assessment = Assessment(verdict, screened[id].category, screened[id].score)
        new = moment_for(items[id], assessment, space.config.current(), automatic=False)
        with space.stores.locked(), space.db.transaction():
            if new is None or id not in _still_open(space, session):
                continue
            if old := space.moments.get(id):
                space.moments.save(dataclasses.replace(old, state="swept") if verdict == "capture" else old)
            elif space.is_undecided(id):
                space.moments.save(new)


def _still_open(space: Workspace, session: str) -> dict[str, Assessment]:
    """The screen's view of the turns on which neither the user nor a model has had a say."""
    rows = space.db.rows(
        "SELECT id, verdict, category, score FROM turns WHERE session = ? AND ts > ? AND category != 'other'"
        " AND id NOT IN (SELECT id FROM moments WHERE stage != 'queued' OR review != 'open')"
        " AND id NOT IN (SELECT id FROM model_verdicts WHERE model_verdicts.verdict != 'unfounded')",
        *(session, finished_at(space.ledger, session) or ""),
    )
    return {id: Assessment(*assessment) for id, *assessment in rows}
