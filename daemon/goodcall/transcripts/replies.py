"""The agent's reply to a turn: the first prose that it wrote after it."""

import string
from collections.abc import Iterable

import msgspec

from goodcall.turn import Turn

_LONGEST = 1200
_UNBROKEN = string.ascii_letters + string.digits + string.punctuation


class Reply(msgspec.Struct, frozen=True):
    """Names its turn by id, since the two may be read hours apart."""

    turn: str
    replay_key: str | None
    text: str
    ts: str | None = None  # where the host recorded it
    provider: str | None = None  # some hosts name it only in the reply


def opening(words: str) -> str:
    """The start of `words`. Ends between words, because a secret cut in two would get past redaction."""
    words = words.strip()
    return words if len(words) <= _LONGEST else f"{words[:_LONGEST].rstrip(_UNBROKEN).rstrip()} […]"


def with_replies(turns: Iterable[Turn], replies: Iterable[Reply]) -> list[Turn]:
    """`turns`, each with its first reply. One that was cut off and sent again has the reply to its replay."""
    texts: dict[str | None, str] = {}
    for reply in replies:
        texts.setdefault(reply.turn, reply.text)
        texts.setdefault(reply.replay_key or reply.turn, reply.text)
    return [
        msgspec.structs.replace(turn, reply=text)
        if (text := texts.get(turn.id) or texts.get(turn.replay_key))
        else turn
        for turn in turns
    ]
