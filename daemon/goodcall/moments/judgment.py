"""What the screen and the writers say about a turn."""

from typing import Literal, get_args

import msgspec

Category = Literal["course-correction", "proactive-design", "bug-catch", "scope-discipline", "domain-insight", "other"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
CONFIRMED_CATEGORIES: tuple[Category, ...] = tuple(category for category in CATEGORIES if category != "other")

Verdict = Literal["capture", "review", "none", "unsupported", "failed"]
"""`unsupported`: the turn is in a language that the built-in screen cannot judge. `failed`: it crashes the screen."""

DETECTOR_FAILED = "the detector fails on this turn, so it was not judged"


class Assessment(msgspec.Struct, frozen=True):
    verdict: Verdict
    category: Category = "other"  # the nearest one; never "other" for a capture
    score: float = 0.0  # 0 to 1: how likely the turn is a confirmed moment
    worth_asking: bool = False  # likely enough that a language model should judge it


class Wording(msgspec.Struct, frozen=True, omit_defaults=True):
    """The prose of a main-store entry."""

    summary: str
    why_it_was_good: str
    user_signal: str | None = None
    agent_context: str | None = None
