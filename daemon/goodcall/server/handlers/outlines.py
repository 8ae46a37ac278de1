"""Outlines written by the agent in the conversation. In a terminal, the client asks the background model itself."""

import os
from collections.abc import Callable, Sequence

import msgspec

from goodcall.errors import GoodcallError
from goodcall.models.jobs.model import ConversationModel
from goodcall.models.language.viewers import may_see_folders
from goodcall.moments.lookup import find_session
from goodcall.outline.tree import Node
from goodcall.protocol.outlines import OUTLINE_SESSION, OUTLINE_TEXT, Outline, OutlineNode, SummaryParams, TextParams
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.jobs import answerer_of
from goodcall.server.relay import Relay, WithheldError


@handles(OUTLINE_SESSION)
def outline_session(app: App, params: SummaryParams, caller: Caller) -> Outline:
    from goodcall.outline.session.drafting import SummaryJob
    from goodcall.outline.session.summary import SessionFacts
    from goodcall.transcripts.activity import read_session
    from goodcall.transcripts.own_traffic import is_own_traffic
    from goodcall.turn import Turn

    space = app.space
    session = find_session(space, params.session)
    activity = read_session(filter(os.path.exists, space.sessions.files_of(session)), session=session)
    with ConversationModel(app.desk, answerer_of(caller)) as model:
        # The session is usually the one in progress, and it grows with each request and answer.
        started = (at for at, item in enumerate(activity) if not isinstance(item, Turn) and is_own_traffic(item))
        last_turn = max((at for at, item in enumerate(activity) if isinstance(item, Turn)), default=0)
        end = next((at for at in started if at > last_turn), len(activity))
        activity = activity[: model.remember(f"summary {session} {last_turn}", int, lambda: end)]
        ids = [item.id for item in activity if isinstance(item, Turn) and space.turns.get(item.id)]
        if not ids:
            raise GoodcallError("this session's transcript is gone")
        job = SummaryJob(SessionFacts(activity), ids)
        return _sent(job.outline(model.ask(job.question)))


@guards(OUTLINE_SESSION)
def session_for_an_agent(relay: Relay, params: SummaryParams, handle: Callable[[SummaryParams], Outline]) -> Outline:
    session = find_session(relay.space, params.session)
    relay.check_sessions([session], "that session")
    relay.check_transcripts(relay.space.sessions.files_of(session))
    return handle(SummaryParams(session))


@handles(OUTLINE_TEXT)
def outline_text(app: App, params: TextParams, caller: Caller) -> Outline:
    from goodcall.outline.drafting import ProseJob

    job = ProseJob(params.text)
    with ConversationModel(app.desk, answerer_of(caller)) as model:
        return _sent(job.outline(model.ask(job.question)))


@guards(OUTLINE_TEXT)
def text_for_an_agent(relay: Relay, params: TextParams, handle: Callable[[TextParams], Outline]) -> Outline:
    if not may_see_folders(relay.sight.viewer, relay.space.config.current(), params.folders):
        raise WithheldError("a repo rule keeps this folder's text from the model")
    return handle(params)


def _sent(forest: Sequence[Node]) -> Outline:
    return Outline(msgspec.convert(forest, list[OutlineNode], from_attributes=True))
