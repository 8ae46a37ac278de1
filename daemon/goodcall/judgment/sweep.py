"""The end of a session."""

from goodcall import clock
from goodcall.judgment.workspace import Workspace


def end_quiet_sessions(space: Workspace) -> None:
    quiet_minutes = space.config.current().capture.session_quiet_minutes
    for session in space.turns.quiet_sessions(clock.ago(minutes=quiet_minutes)):
        space.turns.mark_ended(session)
