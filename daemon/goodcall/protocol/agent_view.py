"""Which fields of a reply an agent may see. A field is private until it is named with `agent_sees`."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar

import msgspec

_Kind = TypeVar("_Kind", bound=type[msgspec.Struct])

_seen: dict[type, frozenset[str]] = {}


def agent_sees(names: str) -> Callable[[_Kind], _Kind]:
    """Marks the fields with these space-separated names. A subclass inherits them. Give the others defaults."""

    def mark(kind: _Kind) -> _Kind:
        if unknown := set(names.split()) - set(kind.__struct_fields__):
            raise TypeError(f"{kind.__name__} has no field {', '.join(sorted(unknown))}")
        _seen[kind] = frozenset(names.split())
        return kind

    return mark


def seen_fields(kind: type) -> frozenset[str]:
    return frozenset().union(*(_seen.get(base, ()) for base in kind.__mro__))


def agent_view(value: object) -> object:
    """Builds JSON from the marked fields of `value`, at any depth. Any other field gets its default, or is left out."""
    if isinstance(value, msgspec.Struct):
        seen, view = seen_fields(type(value)), {}
        for field in msgspec.structs.fields(value):
            if field.name in seen:
                shown = getattr(value, field.name)
            else:
                shown = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if shown is not msgspec.NODEFAULT and shown is not msgspec.UNSET:
                view[field.encode_name] = agent_view(shown)
        return view
    if isinstance(value, dict):
        return {key: agent_view(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [agent_view(item) for item in value]
    if value is None or isinstance(value, str | int | float | date):
        return value
    raise TypeError(f"no rule says what an agent may see of a {type(value).__name__}")
