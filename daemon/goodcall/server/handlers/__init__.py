"""The socket's methods, grouped by subject. Every module here is loaded at start, so keep its imports light.

    @method("name", Params)
    def name(app: App, params: Params, caller: Caller) -> object: ...

A handler runs on its client's own thread, and returns anything that msgspec can encode.
"""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from goodcall.errors import UsageError
from goodcall.server.app import App
from goodcall.server.caller import Caller, Request


class Params(msgspec.Struct, forbid_unknown_fields=True):
    """The base of a method's parameters, and those of a method that takes none."""


_P = TypeVar("_P", bound=Params)
Handler = Callable[[App, _P, Caller], object]

_methods: dict[str, tuple[type[Params], Handler[Any]]] = {}


def method(name: str, params: type[_P]) -> Callable[[Handler[_P]], Handler[_P]]:
    def register(handler: Handler[_P]) -> Handler[_P]:
        _methods[name] = params, handler
        return handler

    return register


def load_handlers() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")


def dispatch(app: App, request: Request, caller: Caller) -> object:
    if request.method not in _methods:
        raise UsageError(f"no such method. The methods are: {', '.join(sorted(_methods))}")
    kind, handler = _methods[request.method]
    try:
        params = msgspec.convert(request.params, kind)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad params for {request.method}: {error}") from None
    if request.for_agent is None:
        return handler(app, params, caller)

    from goodcall.server.relay import Relay

    relay = Relay(app.space, request.for_agent)

    def handle(narrowed: dict[str, Any]) -> Any:
        return msgspec.to_builtins(handler(app, msgspec.convert(narrowed, kind), caller.without(relay.withheld)))

    return relay.answer(request.method, request.params, handle)
