"""Searching by meaning, and the detail of one hit."""

from typing import Annotated, Literal

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.evidence import Query, Standing
from goodcall.protocol.method import Params, ReadingMethod
from goodcall.protocol.outcomes import OutcomeCommit, OutcomeRequest
from goodcall.transcripts.records import Damage

MOST_HITS = 1000
MOST_HITS_FOR_AGENTS = 20
LONGEST_QUERY = 2000  # characters
LONGEST_EXCERPT = 300


class SearchParams(Query):
    """`words` are what to look for. An agent's search covers the project of `folder`, unless `all_projects`."""

    limit: Annotated[int, msgspec.Meta(ge=1, le=MOST_HITS)] = 10
    folder: str | None = None
    all_projects: bool = False


@agent_sees("id title ts session standing project category words")
class Hit(msgspec.Struct, kw_only=True):
    id: str
    title: str
    ts: str  # for an entry from another machine, the start of its day
    session: str | None  # null for an entry from another machine
    standing: Standing
    project: str | None
    category: str | None  # null for a mere turn
    words: str  # up to LONGEST_EXCERPT characters of the user's own, never a paste


@agent_sees("hits by notes")
class SearchResults(msgspec.Struct, kw_only=True):
    hits: list[Hit]  # best first
    by: Literal["meaning", "words"]
    notes: list[str]  # why the search is less than whole, as sentences for people
    missing_vectors: int = 0
    damage: list[Damage] = msgspec.field(default_factory=list)


class CallParams(Params):
    id: str


@agent_sees("summary why_it_was_good reply commits pull_requests")
class DetailedHit(Hit, kw_only=True):
    """A hit with its wording and what came of it."""

    summary: str | None = None
    why_it_was_good: str | None = None
    reply: str | None = None  # the start of the agent's; left out if the turn has a paste, which it may repeat
    commits: tuple[OutcomeCommit, ...] = ()
    pull_requests: tuple[OutcomeRequest, ...] = ()


SEARCH = ReadingMethod("search", SearchParams, SearchResults)
CALL = ReadingMethod("call", CallParams, DetailedHit)
