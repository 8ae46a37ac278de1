"""What plain texts mean, as far as their words or the sentence encoder can tell."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

import msgspec

from goodcall.errors import GoodcallError
from goodcall.models.child import Child, ChildError
from goodcall.models.encoder_files import encoder_present
from goodcall.style.mining.terms import roots_of
from goodcall.style.mining.weights import Weights, load_weights

ALIKE = 0.68  # the likeness from which two requests ask the same
MOST_NEIGHBOURS = 150
_LIFT = 0.7  # a power that brings cosines of words to the scale of the encoder's
_BATCH = 100  # a fraction of a second, so that a cancel is noticed at once

Neighbours = dict[int, float]  # a likeness, up to 1, for each index
Reader = Literal["encoder", "lexical", "encoder failed"]
T = TypeVar("T")


class MiningCancelledError(GoodcallError):
    code = "cancelled"


def stop_if(cancelled: Callable[[], bool]) -> None:
    if cancelled():
        raise MiningCancelledError("The audit was cancelled.")


class Meaning:
    """Goes by words alone."""

    def __init__(self, weights: Weights, cancelled: Callable[[], bool]) -> None:
        self.weights, self.cancelled = weights, cancelled

    def about_work(self, texts: Sequence[str]) -> list[float]:
        """For each text, the log odds that it is about how to work, and not about the task or the product."""
        return list(map(self.weights.by_words, texts))

    def neighbours(self, texts: Sequence[str], others: Sequence[str], least: float) -> list[Neighbours]:
        """For each text, the nearest of `others` whose likeness to it is `least` or more."""
        roots = {text: sorted(roots_of(text)) for text in (*texts, *others)}
        counts = Counter(root for found in roots.values() for root in found)

        def vector(text: str) -> list[tuple[str, float]]:
            rarities = [math.log(2 + 400 / (counts[root] + 5)) for root in roots[text]]
            return [(root, it / math.hypot(*rarities)) for root, it in zip(roots[text], rarities, strict=True)]

        holders = defaultdict(list)
        for index, other in enumerate(others):
            for root, weight in vector(other):
                holders[root].append((index, weight))
        found = []
        for text in texts:
            stop_if(self.cancelled)
            cosines: Neighbours = defaultdict(float)
            for root, weight in vector(text):
                for index, other_weight in holders[root]:
                    cosines[index] += weight * other_weight
            near = ((index, cosine**_LIFT) for index, cosine in cosines.items() if cosine**_LIFT >= least)
            found.append(dict(heapq.nlargest(MOST_NEIGHBOURS, near, key=lambda pair: pair[1])))
        return found


class EncoderRequest(msgspec.Struct):
    texts: list[str]
    others: list[str] = []
    least: float = 0.0
    direction: list[float] = []  # stands in for `others`


class EncodedMeaning(Meaning):
    """Goes by the encoder, to which `ask` passes a request: see `worker`."""

    def __init__(
        self, weights: Weights, cancelled: Callable[[], bool], ask: Callable[[EncoderRequest], list[Neighbours]]
    ) -> None:
        super().__init__(weights, cancelled)
        self._ask = ask

    def about_work(self, texts: Sequence[str]) -> list[float]:
        self._encode(texts)
        products = self._ask(EncoderRequest(list(texts), least=-1e9, direction=self.weights.vector))
        return [product[0] + self.weights.vector_bias for product in products]

    def neighbours(self, texts: Sequence[str], others: Sequence[str], least: float) -> list[Neighbours]:
        self._encode([*texts, *others])
        return self._ask(EncoderRequest(list(texts), list(others), least))

    def _encode(self, texts: Sequence[str]) -> None:
        """The child keeps each vector, so the request that follows is quick."""
        distinct = list(dict.fromkeys(texts))
        for start in range(0, len(distinct), _BATCH):
            stop_if(self.cancelled)
            self._ask(EncoderRequest(distinct[start : start + _BATCH]))


def with_best_reader(
    work: Callable[[Meaning], T], use_encoder: bool, cancelled: Callable[[], bool]
) -> tuple[T, Reader]:
    """Does `work` with the encoder, or else without it, and tells which. The child is gone afterwards."""
    weights = load_weights()
    if not (use_encoder and encoder_present()):
        return work(Meaning(weights, cancelled)), "lexical"
    child = Child("goodcall.style.mining.worker", list[Neighbours])
    try:
        return work(EncodedMeaning(weights, cancelled, child.call)), "encoder"
    except ChildError:
        return work(Meaning(weights, cancelled)), "encoder failed"
    finally:
        child.close()
