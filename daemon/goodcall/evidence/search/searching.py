"""One search: what it may look through, the ranking by the child process, and the hits."""

from msgspec.structs import replace

from goodcall.errors import UsageError
from goodcall.evidence.catalog import Catalog
from goodcall.evidence.lines import wording_text
from goodcall.evidence.search.hits import hit_of
from goodcall.evidence.search.indexing import index_words
from goodcall.evidence.search.requests import Rank, Ranked
from goodcall.evidence.unstored import turn_as_entry
from goodcall.models.child import Child
from goodcall.models.encoder_files import NO_RUNTIME, encoder_present, runtime_installed
from goodcall.models.jobs.sight import Sight
from goodcall.moments.forgotten import is_in_repo
from goodcall.moments.lookup import Folder
from goodcall.moments.workspace import Workspace
from goodcall.protocol.evidence import Entry
from goodcall.protocol.search import LONGEST_QUERY, SearchParams, SearchResults
from goodcall.store.search_reader import Among
from goodcall.terminal import counted

_TIMEOUT_SECONDS = 300


def search(space: Workspace, ranker: Child[Ranked], params: SearchParams, sight: Sight | None) -> SearchResults:
    """Returns the best hits. `sight` is that of the agent that asks, if one does."""
    query = " ".join(params.words).strip()
    if not query:
        raise UsageError("say what to look for, such as: goodcall search why we dropped the cache")
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"a search takes at most {LONGEST_QUERY:,} characters, and this has {len(query):,}")
    index_words(space)
    problem = _why_no_encoder(space)
    with Catalog(space, replace(params, words=[]), private=True) as catalog:
        request = Rank(
            database=str(space.db.path.absolute()),
            query=query,
            limit=params.limit + len(catalog.hidden),
            use_encoder=problem is None,
            among=_among(space, params, catalog, sight),
            unstored={} if sight or params.folder else _unstored_texts(space, catalog),
        )
        ranked = ranker.call(request, _TIMEOUT_SECONDS)
        entries = [entry for id in ranked.ids if (entry := catalog.get(id) or turn_as_entry(space, id))]
        hits = [hit_of(entry, query) for entry in entries[: params.limit]]
    if problem := problem or ranked.encoder_problem:
        return SearchResults(
            hits=hits, by="words", notes=[f"searched by words alone: {problem}"], damage=catalog.damage
        )
    missing = space.search.count_missing_vectors()
    count = "some turns" if sight else counted(missing, "turn or entry", "turns and entries")
    notes = [f"searched {count} by words alone: the daemon has yet to make their vectors"] if missing else []
    return SearchResults(hits=hits, by="meaning", notes=notes, missing_vectors=missing, damage=catalog.damage)


def _why_no_encoder(space: Workspace) -> str | None:
    if not space.config.current().capture.encoder:
        return "the sentence encoder is turned off (capture.encoder)"
    if not runtime_installed():
        return NO_RUNTIME
    return None if encoder_present() else "the sentence encoder is missing (`goodcall setup` fetches it)"


def _among(space: Workspace, params: SearchParams, catalog: Catalog, sight: Sight | None) -> Among | None:
    folder = Folder(params.folder) if params.folder else None
    if not (sight or folder or params.since or params.until or params.repo or params.categories):
        return None
    among = Among(
        since=params.since.isoformat() if params.since else None,
        until=params.until.isoformat() if params.until else None,
        categories=params.categories,
        withheld_sessions=sorted(sight.withheld_sessions()) if sight else [],
        entries=catalog.ids,
    )
    if folder or params.repo:
        among.places = [
            place
            for place in space.turns.places()
            if (not folder or folder.holds(place)) and (not params.repo or is_in_repo(params.repo, place))
        ]
    among.indexed_only = bool(sight or folder)  # only the index tells where an entry is from, and who may see it
    return among


def _unstored_texts(space: Workspace, catalog: Catalog) -> dict[str, str]:
    """The text of each capture whose turn has left the index, newest first."""

    def text(entry: Entry) -> str:
        return f"{entry.private.own_words}\n{wording_text(entry.private.title, entry)}" if entry.private else ""

    gone = space.search.unindexed(catalog.ids) & space.stores.sidecar.ids()
    return {id: text(entry) for id in catalog.ids if id in gone and (entry := catalog.get(id))}
