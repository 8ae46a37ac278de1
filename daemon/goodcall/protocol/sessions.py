"""One session, with its transcripts and its moments."""

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.method import Method, Params
from goodcall.turn import AgentMove, Turn

agent_sees("id host session file line ts text via pastes agent cwd branch remote replay_key")(Turn)
agent_sees("words actions")(AgentMove)


class SessionParams(Params):
    session: str | None = None  # an id, or its start
    folder: str | None = None  # without `session`: the latest session in this folder's checkout, or anywhere


@agent_sees("summary why_it_was_good user_signal agent_context")
class EditedWording(msgspec.Struct, omit_defaults=True):
    summary: str
    why_it_was_good: str
    user_signal: str | None = None
    agent_context: str | None = None


@agent_sees("id confirmed edited turn")
class SessionMoment(msgspec.Struct):
    id: str
    confirmed: bool
    edited: EditedWording | None  # if the user worded it
    turn: Turn


@agent_sees("id host files moments")
class Session(msgspec.Struct):
    id: str
    host: str
    files: list[str]
    moments: list[SessionMoment]


SESSION = Method("session", SessionParams, Session)
