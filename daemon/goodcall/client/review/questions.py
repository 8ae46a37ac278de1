"""The questions that interrupt the review. An action that asks is a generator, which is sent each answer."""

from collections.abc import Generator
from typing import NamedTuple, TypeVar

from goodcall.client.review.layout import Hints


class KeyQuestion(NamedTuple):
    text: str
    choices: Hints
    default: str | None = None  # for enter


_T = TypeVar("_T")
Asking = Generator[KeyQuestion, str | None, _T]
"""An answer is the key of the user's choice, or None if they back out."""


def ask_to_confirm(text: str) -> Asking[bool]:
    return (yield KeyQuestion(text, [("y", "yes"), ("n", "no")])) == "y"
