"""Searching, for the user and for agents."""

from collections.abc import Callable

from msgspec.structs import replace

from goodcall.errors import UsageError
from goodcall.evidence.catalog import Catalog
from goodcall.evidence.search import searching
from goodcall.evidence.search.hits import call_of, find_any
from goodcall.moments.ids import complete_id
from goodcall.protocol.evidence import Query
from goodcall.protocol.search import (
    CALL,
    MOST_HITS_FOR_AGENTS,
    SEARCH,
    CallParams,
    DetailedHit,
    SearchParams,
    SearchResults,
)
from goodcall.server.app import Stored
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.handlers.evidence import check_query
from goodcall.server.relay import Relay, WithheldError


@handles(SEARCH)
def search(app: Stored, params: SearchParams, caller: Caller) -> SearchResults:
    check_query(params)
    scoped = replace(params, folder=None) if params.all_projects else params
    return searching.search(app.space, app.ranker, scoped, caller.sight)


@guards(SEARCH)
def search_for_an_agent(
    relay: Relay, params: SearchParams, handle: Callable[[SearchParams], SearchResults]
) -> SearchResults:
    relay.check_may_search()
    if not (params.folder or params.all_projects):
        raise UsageError("give the `folder` of the current project, or ask for `all_projects`")
    found = handle(replace(params, limit=min(params.limit, MOST_HITS_FOR_AGENTS)))
    found.hits = [hit for hit in found.hits if relay.sight.sees_turns([hit.id])]  # a rule may have changed meanwhile
    return found


@handles(CALL)
def call(app: Stored, params: CallParams, caller: Caller) -> DetailedHit:
    with Catalog(app.space, Query(), private=True) as catalog:
        return call_of(find_any(app.space, catalog, params.id))


@guards(CALL)
def call_for_an_agent(relay: Relay, params: CallParams, handle: Callable[[CallParams], DetailedHit]) -> DetailedHit:
    relay.check_may_search()
    seen = [id for id in relay.space.turns.ids_starting_with(params.id) if relay.sight.sees_turns([id])]
    if id := complete_id(params.id, seen, "call"):
        return handle(CallParams(id))
    raise WithheldError("no call that an agent may see has that id. The user can try it with: goodcall show ID")
