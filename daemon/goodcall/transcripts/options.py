"""How a transcript is read."""

from collections.abc import Callable

import msgspec

from goodcall.transcripts.events import Event


class Options(msgspec.Struct, frozen=True, kw_only=True):
    """For reading a file once, rather than following it."""

    final: bool = False  # the file will not be read again, so nothing should wait for later lines
    text_only: bool = False  # turns come without the agent's move, and with only the pastes that the host marked
    # Hears all that the agent says and does in one session, with its line. Where several messages may share a line,
    # lines are then numbered by event instead, in turns too, so that both sort in order.
    on_event: Callable[[Event, int], None] | None = None
    session: str | None = None  # of a database's sessions, only this one. `on_event` otherwise hears the latest
