"""What an agent's hook asks. These are plain dicts, since the hook has no time to load msgspec."""

from typing import TypedDict

from goodcall.protocol.method import Method


class HookParams(TypedDict):
    session: str


class SessionEnded(TypedDict):
    session: str
    ended: bool  # false if the session is not known


TAKE_NOTICES = Method("take_notices", HookParams, list[str])
END_SESSION = Method("end_session", HookParams, SessionEnded)
