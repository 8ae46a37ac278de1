"""Gives a handler the model that does its job. `models.jobs` shows how to write one."""

import contextlib

from goodcall.errors import UsageError
from goodcall.models.jobs.desk import Answerer, Desk
from goodcall.models.jobs.model import BackgroundModel, ConversationModel, Model
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.gateway import Gateway
from goodcall.server.app import App, Stored
from goodcall.server.caller import Caller, CallerGoneError


def model_for(app: Stored, caller: Caller, *, wanted: bool = True) -> contextlib.AbstractContextManager[Model | None]:
    """Returns the calling agent if it has offered to answer, and the background model for the user's own request.

    There is none if it is not `wanted`, if none is chosen, or for an agent that has not offered.
    """
    space = app.space
    desk = app.desk if isinstance(app, App) else Desk(space.db)
    gateway = app.model if isinstance(app, App) else Gateway(space.locations, space.config)
    if wanted and caller.answerer:
        return ConversationModel(desk, caller.answerer)
    if wanted and not caller.is_agent and gateway.configured:
        sight = Sight(space.db, space.config, lambda: gateway.viewer)
        return BackgroundModel(desk, sight, gateway, lambda: is_abandoned(app, caller))
    return contextlib.nullcontext()


def is_abandoned(app: Stored, caller: Caller) -> bool:
    """Tells whether the client has gone, or the daemon is stopping."""
    with contextlib.suppress(CallerGoneError):
        caller.check_present()
        return isinstance(app, App) and app.stop_requested.is_set()
    return True


def answerer_of(caller: Caller) -> Answerer:
    if caller.answerer is None:
        raise UsageError("this is for an agent that answers requests: send `for_agent` and `as_model` with it")
    return caller.answerer
