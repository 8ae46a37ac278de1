"""The end of a session."""

from goodcall import clock
from goodcall.judgment.workspace import Workspace


def end_quiet_sessions(space: Workspace) -> list[str]:
    """Ends the sessions that have gone quiet, and returns their ids."""
    quiet_minutes = space.config.current().capture.session_quiet_minutes
    quiet = space.turns.quiet_sessions(clock.ago(minutes=quiet_minutes))
    for session in quiet:
        end_session(space, session)
    return quiet


def end_session(space: Workspace, session: str) -> None:
    space.turns.mark_ended(session)
