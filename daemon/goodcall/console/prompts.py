"""Asking the user. No command prompts without a terminal."""

import sys
from collections.abc import Sequence
from typing import TypeVar

from goodcall.console.output import say
from goodcall.errors import GoodcallError
from goodcall.terminal import printable

_Choice = TypeVar("_Choice", bound=str)


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str, default: str = "") -> str:
    try:
        return input(f"{printable(question)} ").strip() or default
    except EOFError:
        print()
        raise GoodcallError("no answer was given") from None


def choose(question: str, choices: Sequence[_Choice], default: _Choice | None = None) -> _Choice:
    """Asks until the answer is one of `choices`, or the start of just one."""
    while True:
        answer = ask(question, default or "").lower()
        matching = [choice for choice in choices if answer and choice.startswith(answer)]
        if len(matching := [choice for choice in matching if choice == answer] or matching) == 1:
            return matching[0]
        say(f"Please answer: {' / '.join(choices)}")


def confirm(question: str, *, default: bool = False) -> bool:
    return choose(f"{question} {'[Y/n]' if default else '[y/N]'}", ("yes", "no"), "yes" if default else "no") == "yes"
