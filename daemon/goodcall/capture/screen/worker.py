"""The screen's child process."""

from collections.abc import Callable
from functools import cache

from goodcall.capture.screen.model import WEIGHTS, Detector
from goodcall.capture.screen.passage import Passage, ScreenRequest
from goodcall.capture.screen.reading import read
from goodcall.models.child import serve
from goodcall.moments.judgment import Assessment


@cache
def _assessor(use_encoder: bool) -> Callable[[Passage], Assessment]:
    encoder = None
    if use_encoder:
        from goodcall.models.encoder import InnerEncoder

        encoder = InnerEncoder()
    model = Detector.load(WEIGHTS / ("encoder.npz" if use_encoder else "lexical.npz"))
    return lambda passage: model.assess(read(passage, encoder))


def _assess(request: ScreenRequest) -> list[Assessment]:
    return list(map(_assessor(request.use_encoder), request.passages))


if __name__ == "__main__":
    serve(_assess, ScreenRequest)
