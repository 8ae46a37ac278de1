"""Works out everything that one forget would remove. Nothing here changes a file."""

import functools
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from goodcall.moments.entries import moment_from_lines
from goodcall.moments.forgotten import Scope
from goodcall.moments.ids import complete_id, entry_id
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place
from goodcall.privacy.quotations import Passages
from goodcall.store.files import read_bytes
from goodcall.store.jsonl import Record, read_records
from goodcall.store.stores import is_entry
from goodcall.transcripts.read import read_turns
from goodcall.turn import Turn


class _Known(msgspec.Struct, gc=False):
    """A turn or an entry, without the user's words."""

    id: str
    ts: str
    place: Place
    session: str | None = None  # unknown for an entry from another machine
    category: str | None = None  # None for a turn that is in neither store
    summary: str | None = None


@dataclass(frozen=True)
class Plan:
    scope: Scope | None  # None when single entries were named
    ids: set[str]
    turns: dict[str, Turn]  # those of `ids` whose words we hold
    entries: list[Record]  # `id`, `date`, `category` and `summary` of those in either store, newest first
    echoes: set[str]  # turns that stay, but whose agent's move answers or repeats one that goes
    passages: Passages
    audits: list[Path]


def plan_forget(space: Workspace, typed_ids: Sequence[str], scope: Scope) -> Plan:
    known = _everything(space)
    if scope.session:
        sessions = (item.session for item in known.values() if item.session)
        scope = msgspec.structs.replace(scope, session=complete_id(scope.session, sessions, "session") or scope.session)
    # An id that is forgotten already may be asked for again, to finish the job.
    before = [id for event in space.ledger.events("forget") for id in event.get("ids", ())]
    named = {entry_id(typed, itertools.chain(known, before)) for typed in typed_ids}
    ids = _within(scope, known, space)
    if named:
        ids &= named
    turns = _turns(space, ids)
    passages = Passages(turn.own_words for turn in turns.values())
    return Plan(
        scope=None if named else scope,
        ids=ids,
        turns=turns,
        entries=_entries(known[id] for id in ids),
        echoes=_echoes(space, known.values(), ids, passages) if turns else set(),
        passages=passages,
        audits=[path for path in sorted(space.locations.audits.glob("*.json")) if _audit_quotes(path, ids, passages)],
    )


def _lines(path: Path) -> Iterator[Record]:
    return (record for _, record in read_records(path) if record and is_entry(record))


def _everything(space: Workspace) -> dict[str, _Known]:
    """Lines are read leniently: one in an odd shape must still be forgettable."""
    known: dict[str, _Known] = {}
    place_of = functools.cache(lambda cwd, project, repo: Place(cwd, project, project, (repo,) if repo else ()))
    for line in itertools.chain(_lines(space.locations.sidecar), _lines(space.locations.store)):
        id, text = line["id"], {name: value for name, value in line.items() if isinstance(value, str)}.get
        if id not in known:
            session = line["session"].get("id") if isinstance(line.get("session"), dict) else None
            place = place_of(text("cwd"), text("project") or text("cwd"), text("repo"))
            known[id] = _Known(id, text("ts") or text("date") or "", place, str(session) if session else None)
        known[id].category, known[id].summary = text("category") or "", text("summary")
    decode_place = functools.cache(msgspec.json.Decoder(Place).decode)
    for id, ts, place, session in space.db.rows("SELECT id, ts, place, session FROM turns ORDER BY rowid"):
        item = known.setdefault(id, _Known(id, ts, Place()))
        item.ts, item.place, item.session = ts, decode_place(place), session
    return known


def _within(scope: Scope, known: dict[str, _Known], space: Workspace) -> set[str]:
    covers_place = functools.cache(scope.covers_place)
    replayed = _ids_in_transcripts(space, scope.session) if scope.session else set()
    is_dated = bool(scope.since or scope.until)
    return {
        id
        for id, item in known.items()
        if (item.ts or not is_dated)
        and scope.covers_time(scope.session if id in replayed else item.session, item.ts)
        and covers_place(item.place)
    }


def _ids_in_transcripts(space: Workspace, session: str) -> set[str]:
    """If a fork was read before the session itself, the index has the session's turns under the fork's name."""
    rows = space.db.rows(
        "SELECT path FROM files WHERE json_extract(CAST(cursor AS TEXT), '$.context.session') = ?", session
    )
    paths = [path for (path,) in rows if Path(path).is_file()]
    turns = [turn for turn in read_turns(paths, lambda _: None, text_only=True) if turn.session == session]
    twins = (space.db.value("SELECT id FROM turns WHERE replay_key = ?", turn.replay_key) for turn in turns)
    return {turn.id for turn in turns} | set(filter(None, twins))


def _turns(space: Workspace, ids: set[str]) -> dict[str, Turn]:
    turns = {id: item.turn for id in ids if (item := space.turns.get(id))}
    if missing := ids - turns.keys():
        moments = (moment_from_lines(line, None) for line in _lines(space.locations.sidecar) if line["id"] in missing)
        turns |= {moment.id: moment.turn for moment in moments if moment}
    return turns


def _entries(items: Iterable[_Known]) -> list[Record]:
    stored = sorted((item for item in items if item.category is not None), key=lambda item: item.ts, reverse=True)
    return [{"id": it.id, "date": it.ts[:10], "category": it.category, "summary": it.summary} for it in stored]


def _echoes(space: Workspace, known: Iterable[_Known], ids: set[str], passages: Passages) -> set[str]:
    in_order = sorted((item for item in known if item.session), key=lambda item: (item.session, item.ts))
    answers, suspects = set(), set()
    earliest = min((item.ts for item in in_order if item.id in ids), default="")
    for _, group in itertools.groupby(in_order, key=lambda item: item.session):
        items = list(group)
        answers |= {after.id for item, after in itertools.pairwise(items) if item.id in ids}
        suspects |= {item.id for item in itertools.dropwhile(lambda item: item.id not in ids, items)}
        if items[0].ts >= earliest:
            suspects.add(items[0].id)  # it may open a fork, right after a copy of a turn that goes
    echoes = set()
    for id, turn in _turns(space, suspects - ids).items():
        move = "\n".join((turn.agent.words, *turn.agent.actions, turn.reply))
        if move.strip() and (id in answers or passages.are_quoted_in(move)):
            echoes.add(id)
    return echoes


def _audit_quotes(path: Path, ids: set[str], passages: Passages) -> bool:
    data = read_bytes(path)
    try:
        strings = list(_strings(json.loads(data)))
    except (ValueError, RecursionError):
        return passages.are_quoted_in(data.decode(errors="replace"))
    return not ids.isdisjoint(strings) or passages.are_quoted_in("\n".join(f"“{string}”" for string in strings))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
