"""What plain texts mean, as far as their words or the sentence encoder can tell."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from goodcall.errors import GoodcallError
from goodcall.models.child import Child, ChildError
from goodcall.models.encoder_files import encoder_present
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.nearness import MOST_NEIGHBOURS, EncoderRequest, Neighbours
from goodcall.style.mining.terms import roots_of
from goodcall.style.mining.weights import Weights, load_weights

ALIKE = 0.68  # the likeness from which two requests ask the same
_LIFT = 0.7  # a power that brings cosines of words to the scale of the encoder's
_BATCH = 100  # a fraction of a second, so that a cancel is noticed at once

ReadingMode = Literal["encoder", "lexical", "encoder failed"]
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


class MeaningReader:
    """Reads with the encoder, or else without it. One serves a whole audit, so that no text is encoded twice."""

    def __init__(self, *, use_encoder: bool, cancelled: Callable[[], bool] = lambda: False) -> None:
        self.mode: ReadingMode = "encoder" if use_encoder and encoder_present() else "lexical"
        self.cancelled = cancelled
        self.catalogue = Catalogue()
        self._weights = load_weights()
        self._child = Child("goodcall.style.mining.worker", list[Neighbours])

    def read(self, work: Callable[[Meaning], T]) -> T:
        """Does `work`. If the encoder fails, it starts again by words alone."""
        if self.mode == "encoder":
            try:
                return work(EncodedMeaning(self._weights, self.cancelled, self._child.call))
            except ChildError:
                self.mode = "encoder failed"
        return work(Meaning(self._weights, self.cancelled))

    def close(self) -> None:
        self._child.close()
