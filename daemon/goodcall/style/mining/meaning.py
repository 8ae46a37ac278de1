"""How alike texts are in meaning. The arithmetic happens in `worker`, in a child process."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, Self, TypeVar

import msgspec

from goodcall.errors import GoodcallError
from goodcall.models.child import Child, ChildError
from goodcall.models.encoder_files import encoder_present

_BATCH = 100  # a fraction of a second, so that a cancel is noticed at once

Comparison = tuple[str, Sequence[str]]
Reader = Literal["encoder", "lexical", "encoder failed"]
T = TypeVar("T")


class MiningCancelledError(GoodcallError):
    code = "cancelled"


class MeaningRequest(msgspec.Struct):
    load: list[str] = []
    compare: list[tuple[str, list[str]]] = []


def stop_if(cancelled: Callable[[], bool]) -> None:
    if cancelled():
        raise MiningCancelledError("The audit was cancelled.")


class Meaning:
    """Use it in a `with` block: the child is gone afterwards."""

    def __init__(self, cancelled: Callable[[], bool]) -> None:
        self._cancelled = cancelled
        self._child = Child("goodcall.style.mining.worker", list[float])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.close()

    def likeness(self, comparisons: Sequence[Comparison]) -> list[float]:
        """For each text, its cosine with the nearest of the texts beside it, or 0 if there are none."""
        self._load(text for first, others in comparisons for text in (first, *others))
        return self._child.call(MeaningRequest(compare=[(text, list(others)) for text, others in comparisons]))

    def _load(self, texts: Iterable[str]) -> None:
        distinct = list(dict.fromkeys(texts))
        for start in range(0, len(distinct), _BATCH):
            stop_if(self._cancelled)
            self._child.call(MeaningRequest(load=distinct[start : start + _BATCH]))


def with_best_reader(
    work: Callable[[Meaning | None], T], use_encoder: bool, cancelled: Callable[[], bool]
) -> tuple[T, Reader]:
    """Does `work` with the encoder, or else without it, and tells which."""
    if not (use_encoder and encoder_present()):
        return work(None), "lexical"
    try:
        with Meaning(cancelled) as meaning:
            return work(meaning), "encoder"
    except ChildError:
        return work(None), "encoder failed"
