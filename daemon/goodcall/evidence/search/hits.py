"""An entry, a suggestion or a mere turn, as `search` and `show` give it."""

import datetime

import msgspec

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.evidence.catalog import Catalog
from goodcall.evidence.labels import project_name
from goodcall.evidence.search.terms import terms
from goodcall.evidence.unstored import turn_as_entry
from goodcall.moments.ids import complete_id
from goodcall.moments.titles import LONGEST_TITLE
from goodcall.moments.workspace import Workspace
from goodcall.protocol.evidence import Entry
from goodcall.protocol.search import LONGEST_EXCERPT, DetailedHit, Hit
from goodcall.terminal import one_line

_LONGEST_READ = 20_000
_STEM = 5  # the characters of a word by which an excerpt is chosen


def find_any(space: Workspace, catalog: Catalog, typed_id: str) -> Entry:
    """The entry with this id or, failing that, the suggestion or turn."""
    if id := complete_id(typed_id, catalog.ids, "entry"):
        return catalog.located(id)
    id = complete_id(typed_id, space.turns.ids_starting_with(typed_id), "turn")
    if id and (entry := turn_as_entry(space, id)):
        return entry
    raise UsageError(f"no entry has the id {one_line(typed_id, 40)}, nor has any turn. See: goodcall search")


def hit_of(entry: Entry, query: str = "") -> Hit:
    private = entry.private or None
    title = private.title if private else entry.summary or ""
    if private and not private.own_words:  # the built-in title of a turn that is all paste quotes the paste
        title = entry.summary or "(pasted text only)"
    ts = private.ts if private else datetime.datetime.combine(entry.date, datetime.time(), datetime.UTC)
    return Hit(
        id=entry.id,
        title=one_line(title, LONGEST_TITLE),
        ts=clock.stamp(ts),
        session=private.session.id if private else None,
        standing=entry.standing,
        project=project_name(entry),
        category=entry.category or None,
        words=excerpt(private.own_words, query) if private else "",
    )


def call_of(entry: Entry) -> DetailedHit:
    call = DetailedHit(
        **msgspec.structs.asdict(hit_of(entry)), summary=entry.summary, why_it_was_good=entry.why_it_was_good
    )
    if (private := entry.private) and (outcome := private.outcome):
        call.commits, call.pull_requests = outcome.commits, outcome.pull_requests
        if outcome.reply and private.own_words == private.user_verbatim.strip():
            call.reply = one_line(outcome.reply, LONGEST_EXCERPT)
    return call


def excerpt(own_words: str, query: str) -> str:
    """The stretch that holds the most of the query's words, or else the start."""
    text = one_line(own_words[:_LONGEST_READ])
    stems = {term[:_STEM] for term in terms(query)}
    step, room = LONGEST_EXCERPT // 3, LONGEST_EXCERPT - 2

    def stems_from(start: int) -> int:
        stretch = text[start : start + room].lower()
        return sum(stem in stretch for stem in stems)

    starts = [0, *(text.find(" ", at, at + step) + 1 or at for at in range(step, len(text) - room + step, step))]
    start = max(starts, key=stems_from) if len(text) > LONGEST_EXCERPT else 0
    return one_line("…" * bool(start) + text[start:], LONGEST_EXCERPT)
