"""What the search's child process is asked, and what it answers."""

import msgspec

from goodcall.store.search_reader import Among

WORKER = "goodcall.evidence.search.worker"


class Encode(msgspec.Struct, tag=True):
    """Answered with a vector for each text."""

    texts: list[str]


class Rank(msgspec.Struct, tag=True, kw_only=True):
    database: str
    query: str
    limit: int
    use_encoder: bool
    among: Among | None  # None for everything
    unstored: dict[str, str]  # more texts, by id


class Ranked(msgspec.Struct):
    ids: list[str]  # best first
    encoder_problem: str | None = None
