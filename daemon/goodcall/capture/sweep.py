"""The end of a session, and the second look that it gets with the whole conversation in view."""

import time

from goodcall import clock
from goodcall.capture.judge.verdicts import ModelVerdicts
from goodcall.capture.second_look import second_look
from goodcall.moments.detected import raise_verdict
from goodcall.moments.judgment import Assessment
from goodcall.moments.settling import settle
from goodcall.moments.workspace import Workspace
from goodcall.turn import Turn

_SECONDS_AT_A_TIME = 5  # a long history is swept a little each minute


def end_quiet_sessions(space: Workspace) -> list[str]:
    """Ends the sessions that have gone quiet, latest first, and returns their ids."""
    quiet_minutes = space.config.current().capture.session_quiet_minutes
    settle(space)  # a decision whose write failed
    deadline, ended = time.monotonic() + _SECONDS_AT_A_TIME, []
    for session in reversed(space.sessions.quiet(clock.ago(minutes=quiet_minutes))):
        if time.monotonic() > deadline:
            break
        end_session(space, session)
        ended.append(session)
    return ended


def end_session(space: Workspace, session: str) -> None:
    """Ends the session and gives it a second look. Whatever that finds waits for review."""
    # First, so that a turn typed meanwhile reopens it, and so that one odd session cannot hold up the rest.
    space.sessions.mark_ended(session)
    items = {item.turn.id: item for item in space.turns.of_session(session)}
    screened = {id: assessment for id, item in items.items() if (assessment := _if_still_open(space, item.turn))}
    found = second_look([item.turn for item in items.values()], [screened.get(id) for id in items])
    for id, raised in found.items():
        with space.stores.locked():
            if _if_still_open(space, items[id].turn):
                raise_verdict(space, items[id], raised, automatic=False)


def _if_still_open(space: Workspace, turn: Turn) -> Assessment | None:
    """The screen's view of the turn, if neither the user nor a model has had a say."""
    assessment, verdict = space.assessment(turn.id), ModelVerdicts(space).get(turn.id)
    if assessment is None or (verdict and verdict.verdict != "unfounded"):
        return None
    moment = space.moments.get(turn.id)
    return None if space.decisions.has_reviewed(turn) or (moment and moment.is_captured) else assessment
