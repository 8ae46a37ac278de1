"""The parser's child process."""

from functools import cache

from goodcall.models.child import serve
from goodcall.moments.syntax.network import Network
from goodcall.moments.syntax.tree import Arc

_network = cache(Network.load)


def _parse(sentences: list[list[str]]) -> list[list[Arc]]:
    return [_network().parse(words) if words else [] for words in sentences]


if __name__ == "__main__":
    serve(_parse, list[list[str]])
