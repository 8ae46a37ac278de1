"""The machinery under the grammar: every reading of a stretch of tokens, each with a cost for how strained it is."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import wraps
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from goodcall.judgment.wording.tokens import Token

T = TypeVar("T")
P = ParamSpec("P")
C = TypeVar("C", bound="Chart")

_READINGS_PER_END = 2
_END = Token("mark", "", (0, 0))


class Parse(NamedTuple, Generic[T]):
    end: int
    cost: int
    value: T


class TooTangledError(Exception):
    """A sentence has more readings than are worth weighing."""


class Chart:
    def __init__(self, tokens: Sequence[Token], effort: int) -> None:
        self.tokens = tokens
        self.effort_left = effort
        self.memo: dict[Hashable, Any] = {}

    def token(self, at: int) -> Token:
        return self.tokens[at] if 0 <= at < len(self.tokens) else _END

    def word(self, at: int) -> str:
        return self.token(at).text

    def phrase_at(self, at: int, phrases: Iterable[str]) -> tuple[str, int] | None:
        """The first of `phrases` that starts here, and where it ends."""
        ahead = self.ahead(at, 4)
        return next(((p, at + p.count(" ") + 1) for p in phrases if ahead.startswith(p + " ")), None)

    def ahead(self, at: int, length: int = 12) -> str:
        """The next tokens, each followed by a space, for matching fixed expressions."""
        return "".join(f"{token.text or '_'} " for token in self.tokens[at : at + length])


def rule(find: Callable[Concatenate[C, P], Iterable[Parse[T]]]) -> Callable[Concatenate[C, P], list[Parse[T]]]:
    """Remembers a rule's results, and keeps the cheapest few that end at each token."""

    @wraps(find)
    def remembered(chart: C, /, *args: P.args, **kwargs: P.kwargs) -> list[Parse[T]]:
        key = (find.__name__, args, tuple(kwargs.items()))
        if key not in chart.memo:
            found = sorted(find(chart, *args, **kwargs), key=lambda parse: parse.cost)
            chart.effort_left -= 1 + len(found)
            if chart.effort_left < 0:
                raise TooTangledError
            by_end: dict[int, list[Parse[T]]] = {}
            for parse in found:
                kept = by_end.setdefault(parse.end, [])
                if len(kept) < _READINGS_PER_END and all(other.value != parse.value for other in kept):
                    kept.append(parse)
            chart.memo[key] = [parse for kept in by_end.values() for parse in kept]
        result: list[Parse[T]] = chart.memo[key]
        return result

    return remembered
