"""The answers to the methods that `protocol` declares. Every module here is loaded at start: keep imports light.

    @handles(SHOW)
    def show(app: App, params: ShowParams, caller: Caller) -> Shown: ...

A handler runs on its client's own thread. That of a `ReadingMethod` takes `Stored` in place of `App`. A method is
refused to an agent unless it has a guard, which narrows the request and checks the result:

    @guards(BRIEF)
    def brief_for_an_agent(relay: Relay, params: BriefParams, handle: Callable[[BriefParams], Brief]) -> Brief: ...
"""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar, is_typeddict, overload

import msgspec

from goodcall.errors import GoodcallError, UsageError
from goodcall.models.jobs.desk import AnswerNeededError
from goodcall.protocol.agent_view import agent_view
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.method import Method, P, R, ReadingMethod
from goodcall.server.app import App, Stored
from goodcall.server.caller import Caller, SocketRequest
from goodcall.server.relay import Relay, WithheldError

_E = TypeVar("_E")
_Handler = Callable[[App, P, Caller[_E]], R]
_Reader = Callable[[Stored, P, Caller[_E]], R]
_Guard = Callable[[Relay, P, Callable[[P], R]], R]

methods: dict[str, Method[Any, Any, Any]] = {}
_handlers: dict[str, Callable[..., object]] = {}
guarded: dict[str, _Guard[Any, Any]] = {}


@overload
def handles(method: ReadingMethod[P, R, _E]) -> Callable[[_Reader[P, _E, R]], None]: ...  # type: ignore[overload-overlap]
@overload
def handles(method: Method[P, R, _E]) -> Callable[[_Handler[P, _E, R]], None]: ...
def handles(method: Method[P, R, _E]) -> Callable[[Callable[..., R]], None]:
    def register(handler: Callable[..., R]) -> None:
        methods[method.name], _handlers[method.name] = method, handler

    return register


def guards(method: Method[P, R, Any]) -> Callable[[_Guard[P, R]], None]:
    def register(guard: _Guard[P, R]) -> None:
        guarded[method.name] = guard

    return register


def load_handlers() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")


def dispatch(app: Stored, request: SocketRequest, caller: Caller) -> object:
    """Runs the request's handler, and returns the result as its caller may see it."""
    if request.method not in methods:
        raise UsageError(f"no such method. The methods are: {', '.join(sorted(methods))}")
    method, handler = methods[request.method], _handlers[request.method]
    if not (isinstance(app, App) or isinstance(method, ReadingMethod)):
        raise DaemonDownError
    params = _checked_params(method, request.params)
    if request.for_agent is None:
        return handler(app, params, caller)

    relay = Relay(app.space, request.for_agent, request.agent_session)
    if method.name not in guarded:
        raise WithheldError(f"for an agent, the methods are: {', '.join(guarded)}")
    agent = caller.for_agent(relay.sight, None if request.as_model is None else relay.answerer(request.as_model))
    try:
        return agent_view(guarded[method.name](relay, params, lambda narrowed: handler(app, narrowed, agent)))
    except AnswerNeededError as needed:
        refusal = GoodcallError("answer the request in `details` with job_answer, then send this one again")
        refusal.code, refusal.details = "answer_needed", agent_view(needed.request)
        raise refusal from None
    except GoodcallError as error:
        error.details = agent_view(error.details) if isinstance(error.details, msgspec.Struct) else None
        raise


def _checked_params(method: Method[P, Any, Any], given: dict[str, Any]) -> P:
    try:
        # msgspec lets a TypedDict have unknown keys.
        if is_typeddict(method.params) and (unknown := given.keys() - method.params.__annotations__.keys()):
            raise msgspec.ValidationError(f"Object contains unknown field `{min(unknown)}`")
        return msgspec.convert(given, method.params)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad params for {method.name}: {error}") from None
