"""Reading the stores. docs/evidence.md describes the methods."""

import datetime
import itertools
from typing import Annotated

import msgspec

from goodcall.errors import UsageError
from goodcall.evidence.catalog import Catalog, Query
from goodcall.review.actions import checked_category
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import Params, method

_ENTRIES_PER_EVENT = 200


class LogParams(Query, Params):
    limit: Annotated[int, msgspec.Meta(ge=1)] | None = None


class ExportParams(Query, Params):
    private: bool = False


class ShowParams(Params):
    id: str


@method("log", LogParams)
def log(app: App, params: LogParams, caller: Caller) -> object:
    return _send_entries(app, params, caller, private=True, limit=params.limit)


@method("export", ExportParams)
def export(app: App, params: ExportParams, caller: Caller) -> object:
    return _send_entries(app, params, caller, private=params.private, limit=None)


@method("show", ShowParams)
def show(app: App, params: ShowParams, caller: Caller) -> object:
    with Catalog(app.space, Query(), private=True) as catalog:
        return {"entry": catalog.find(params.id), "damage": catalog.damage}


def check_dates(since: datetime.date | None, until: datetime.date | None) -> None:
    if since and until and since > until:
        raise UsageError(f"no day is both since {since} and until {until}")


def _send_entries(app: App, query: Query, caller: Caller, *, private: bool, limit: int | None) -> object:
    """In batches, so that the daemon never holds a whole store."""
    for category in query.categories:
        checked_category(category)
    check_dates(query.since, query.until)
    with Catalog(app.space, query, private=private) as catalog:
        entries = catalog.entries(limit)
        while batch := list(itertools.islice(entries, _ENTRIES_PER_EVENT)):
            caller.send_event({"entries": batch})
        return {
            "total": len(catalog.ids) - catalog.withheld,
            "withheld": catalog.withheld,
            "unworded": app.space.db.value("SELECT count(*) FROM moments WHERE stage = 'stored' AND wording IS NULL"),
            "hidden": sorted(catalog.hidden),
            "damage": catalog.damage,
        }
