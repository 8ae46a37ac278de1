"""The child process of mining."""

from functools import cache

import numpy as np

from goodcall.models.child import serve
from goodcall.models.encoder import WIDTH, Encoder, Floats
from goodcall.style.mining.nearness import MOST_NEIGHBOURS, EncoderRequest, Neighbours

_encoder = cache(Encoder)


@cache
def vector_of(text: str) -> Floats:
    return np.asarray(_encoder().encode([text])[0])


def answer(request: EncoderRequest) -> list[Neighbours]:
    rows = [request.direction] if request.direction else list(map(vector_of, request.others))
    others = np.array(rows, np.float32).reshape(-1, WIDTH)
    return [_nearest(others @ vector_of(text), request.least) for text in request.texts]


def _nearest(products: Floats, least: float) -> Neighbours:
    near = np.flatnonzero(products >= least)
    nearest = near[np.argsort(-products[near], kind="stable")[:MOST_NEIGHBOURS]]
    return {int(index): float(products[index]) for index in nearest}


if __name__ == "__main__":
    serve(answer, EncoderRequest)
