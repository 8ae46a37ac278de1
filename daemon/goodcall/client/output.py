"""Printing results and problems."""

import json
import sys

from goodcall.terminal import printable


def say(text: str = "") -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(f"goodcall: {printable(text)}", file=sys.stderr)


def print_json(value: object) -> None:
    """One value on one line. ASCII escapes keep it whole in any locale, and inert on a terminal."""
    print(json.dumps(value))
