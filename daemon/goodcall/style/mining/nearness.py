"""What mining asks of its child process. The child loads this, so it imports nothing else of goodcall."""

import msgspec

MOST_NEIGHBOURS = 150

Neighbours = dict[int, float]  # a likeness, up to 1, for each index


class EncoderRequest(msgspec.Struct):
    """For each text, the nearest of `others` whose likeness to it is `least` or more."""

    texts: list[str]
    others: list[str] = []
    least: float = 0.0
    direction: list[float] = []  # stands in for `others`
