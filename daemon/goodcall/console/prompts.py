"""Asking the user. No command prompts without a terminal."""

import sys
from collections.abc import Sequence

from goodcall.console.output import say
from goodcall.errors import GoodcallError
from goodcall.terminal import printable


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def ask(question: str, default: str = "") -> str:
    try:
        return input(f"{printable(question)} ").strip() or default
    except EOFError:
        print()
        raise GoodcallError("no answer was given") from None


def choose(question: str, choices: Sequence[str], default: str | None = None) -> str:
    """Asks until the answer is one of `choices`, or the start of just one."""
    while True:
        answer = ask(question, default or "").lower()
        matching = [choice for choice in choices if answer and choice.startswith(answer)]
        if answer in choices or len(matching) == 1:
            return answer if answer in choices else matching[0]
        say(f"Please answer: {' / '.join(choices)}")


def confirm(question: str, *, default: bool = False) -> bool:
    return choose(f"{question} {'[Y/n]' if default else '[y/N]'}", ("yes", "no"), "yes" if default else "no") == "yes"
