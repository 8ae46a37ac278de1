"""Printing results and problems."""

import sys

from goodcall.errors import EXIT_OK
from goodcall.terminal import printable


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(f"goodcall: {printable(text)}", file=sys.stderr)


def print_json(value: object) -> None:
    """Prints one value on one line. ASCII escapes keep it whole in any locale, and inert on a terminal."""
    import json  # not before a request is sent: see `connection`

    print(json.dumps(value, default=_as_builtins))


def _as_builtins(value: object) -> object:
    import msgspec

    return msgspec.to_builtins(value)


def report(result: object, text: str, *, as_json: bool) -> int:
    """Ends a command that worked: prints its result for a script, or `text` for a person."""
    if as_json:
        print_json(result)
    else:
        say(text)
    return EXIT_OK
