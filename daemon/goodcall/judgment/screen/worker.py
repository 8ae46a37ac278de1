"""The screen's child process."""

from functools import cache

import msgspec

from goodcall.judgment.moment import Assessment
from goodcall.judgment.screen.model import WEIGHTS, Model
from goodcall.judgment.screen.passage import Request
from goodcall.models.child import serve
from goodcall.models.encoder import Encoder

_encoder = cache(Encoder)


@cache
def _model(name: str) -> Model:
    return msgspec.json.decode((WEIGHTS / f"{name}.json").read_bytes(), type=Model)


def _assess(request: Request) -> list[Assessment]:
    if request.use_encoder:
        return [_model("encoder").assess(p, _encoder().encode([p.words])[0]) for p in request.passages]
    return [_model("lexical").assess(p, None) for p in request.passages]


if __name__ == "__main__":
    serve(_assess, Request)
