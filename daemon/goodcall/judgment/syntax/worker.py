"""The parser's child process."""

from functools import cache

from goodcall.judgment.syntax.network import Network
from goodcall.judgment.syntax.tree import Arc
from goodcall.models.child import serve

_network = cache(Network.load)


def _parse(sentences: list[list[str]]) -> list[list[Arc]]:
    return [_network().parse(words) if words else [] for words in sentences]


if __name__ == "__main__":
    serve(_parse, list[list[str]])
