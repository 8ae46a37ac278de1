"""The child process of mining."""

from functools import cache

import numpy as np

from goodcall.models.child import serve
from goodcall.models.encoder import Encoder, Floats
from goodcall.style.mining.meaning import MeaningRequest

_encoder = cache(Encoder)


@cache
def _vector(text: str) -> Floats:
    return np.asarray(_encoder().encode([text])[0])


def _answer(request: MeaningRequest) -> list[float]:
    for text in request.load:
        _vector(text)
    return [
        max((float(_vector(text) @ _vector(other)) for other in others), default=0.0)
        for text, others in request.compare
    ]


if __name__ == "__main__":
    serve(_answer, MeaningRequest)
