"""Looking at a session again, and capturing a turn by hand."""

from typing import Literal

import msgspec

from goodcall.protocol.method import Method, Params
from goodcall.protocol.review import FolderParams, Item, Listing
from goodcall.transcripts.records import Damage


class SweepParams(FolderParams):
    session: str | None = None  # else the folder's latest


class TurnsParams(SweepParams):
    words: str | None = None


class MarkParams(Params):
    id: str
    category: str | None = None


class Waiting(msgspec.Struct):
    waiting_for: Literal["transcripts", "model"]


class Swept(Listing):
    stuck: str | None  # why the model's look is missing
    unsupported_turns: int
    damage: list[Damage]


class TurnExcerpt(msgspec.Struct):
    id: str
    ts: str
    excerpt: str


SWEEP = Method("sweep", SweepParams, Swept, Waiting)
TURNS_TO_MARK = Method("turns_to_mark", TurnsParams, list[TurnExcerpt], Waiting)
MARK = Method("mark", MarkParams, Item)
