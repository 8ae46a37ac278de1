"""How a socket method is declared. Each module beside this one declares those of one subject:

    class ShowParams(Params):
        id: str

    class Shown(msgspec.Struct):
        title: str

    SHOW = Method("show", ShowParams, Shown)

The daemon answers it with `@handles(SHOW)`, and a client asks with `call(SHOW, ShowParams(id=...))`.
"""

from typing import TYPE_CHECKING, Generic, Never, TypeVar

import msgspec

P = TypeVar("P")
R = TypeVar("R")
if TYPE_CHECKING:
    import typing_extensions

    E = typing_extensions.TypeVar("E", default=Never)
else:
    E = TypeVar("E")


class Params(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """The base of a method's parameters, and those of a method that takes none."""


class Method(Generic[P, R, E]):
    """A method's name, and the types of its parameters, its result and the events that it sends on the way."""

    def __init__(self, name: str, params: type[P], result: type[R], events: type[E] | None = None) -> None:
        self.name, self.params, self.result, self.events = name, params, result, events


class ReadingMethod(Method[P, R, E]):
    """A method that needs only what is stored, so it is answered while the daemon is stopped too."""
