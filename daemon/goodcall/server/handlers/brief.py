"""The brief."""

from collections.abc import Callable

from goodcall.protocol.brief import BRIEF, Brief, BriefParams
from goodcall.server.app import Stored
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.handlers.evidence import check_query
from goodcall.server.jobs import model_for
from goodcall.server.relay import Relay


@handles(BRIEF)
def brief(app: Stored, params: BriefParams, caller: Caller) -> Brief:
    from goodcall.evidence.brief.writing import write_brief

    check_query(params)
    with model_for(app, caller, wanted=params.model) as model:
        return write_brief(app.space, params, model, caller.sight)


@guards(BRIEF)
def brief_for_an_agent(relay: Relay, params: BriefParams, handle: Callable[[BriefParams], Brief]) -> Brief:
    return handle(params)
