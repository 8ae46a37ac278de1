"""Reading the stores."""

import datetime
import itertools

from goodcall.errors import UsageError
from goodcall.evidence.catalog import Catalog
from goodcall.evidence.search.hits import find_any
from goodcall.evidence.unstored import count_queued
from goodcall.moments.episodes import Episodes
from goodcall.moments.workspace import Workspace
from goodcall.protocol.evidence import (
    EXPORT,
    LOG,
    SHOW,
    Entries,
    Entry,
    EpisodeTurn,
    ExportParams,
    LogParams,
    Query,
    ShownEntry,
    ShowParams,
    Totals,
)
from goodcall.review.actions import checked_category
from goodcall.server.app import Stored
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles

_ENTRIES_PER_EVENT = 200


@handles(LOG)
def log(app: Stored, params: LogParams, caller: Caller[Entries]) -> Totals:
    totals = _send_entries(app, params, caller, private=True, limit=params.limit)
    totals.queued = count_queued(app.space, params) if params.words else 0
    return totals


@handles(EXPORT)
def export(app: Stored, params: ExportParams, caller: Caller[Entries]) -> Totals:
    return _send_entries(app, params, caller, private=params.private, limit=None)


@handles(SHOW)
def show(app: Stored, params: ShowParams, caller: Caller) -> ShownEntry:
    with Catalog(app.space, Query(), private=True) as catalog:
        entry = find_any(app.space, catalog, params.id)
        return ShownEntry(entry, catalog.damage, _rest_of_episode(app.space, entry))


def _rest_of_episode(space: Workspace, entry: Entry) -> list[EpisodeTurn]:
    if not (entry.private and entry.episode):
        return []
    session, episodes = entry.private.session.id, Episodes(space)
    return [
        EpisodeTurn(moment.id, moment.title, moment.is_captured)
        for moment in space.moments.of_session(session)
        if moment.id != entry.id and episodes.of(moment.id, session) == entry.episode
    ]


def check_query(query: Query) -> None:
    for category in query.categories:
        checked_category(category)
    check_dates(query.since, query.until)


def check_dates(since: datetime.date | None, until: datetime.date | None) -> None:
    if since and until and since > until:
        raise UsageError(f"no day is both since {since} and until {until}")


def _send_entries(app: Stored, query: Query, caller: Caller[Entries], *, private: bool, limit: int | None) -> Totals:
    """Sends the entries in batches, so that the daemon never holds a whole store."""
    check_query(query)
    with Catalog(app.space, query, private=private) as catalog:
        entries = catalog.entries(limit)
        while batch := list(itertools.islice(entries, _ENTRIES_PER_EVENT)):
            caller.send_event(Entries(batch))
        return Totals(
            total=len(catalog.ids) - catalog.withheld,
            withheld=catalog.withheld,
            unworded=app.space.moments.count_unworded(),
            hidden=sorted(catalog.hidden),
            damage=catalog.damage,
        )
