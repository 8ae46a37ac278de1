"""Works out everything that one forget would remove. Nothing here changes a file."""

import functools
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from goodcall.evidence.forget_traces import quoting, resends
from goodcall.evidence.lines import place_of_line
from goodcall.moments.entries import moment_from_lines
from goodcall.moments.forgotten import ForgetScope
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
class ForgetPlan:
    scope: ForgetScope | None  # None when single entries were named
    ids: set[str]
    turns: dict[str, Turn]  # those of `ids` whose words we hold
    entries: list[Record]  # `id`, `date`, `category` and `summary` of those in either store, newest first
    quoting: set[str]  # turns that stay, but whose agent text answers or repeats one that goes
    preceding: set[str]  # turns that stay, but whose reply is the agent's move before one that goes
    passages: Passages
    audits: list[Path]


def plan_forget(space: Workspace, typed_ids: Sequence[str], scope: ForgetScope) -> ForgetPlan:
    known = _everything(space)
    if scope.session:
        sessions = (item.session for item in known.values() if item.session)
        scope = msgspec.structs.replace(scope, session=complete_id(scope.session, sessions, "session") or scope.session)
    # An id that is forgotten already may be asked for again, to finish the job.
    named = {entry_id(typed, itertools.chain(known, space.forgotten.ids)) for typed in typed_ids}
    ids = _within(scope, known, space)
    if named:
        ids &= named
        for session, held in space.sessions.holding(list(ids)).items():
            turns = _turns(space, {*held, *space.turns.ids_of_session(session)}).values()
            ids |= resends(sorted(turns, key=lambda turn: turn.ts), ids)
    return _plan(space, known, ids, None if named else scope)


def plan_removal(space: Workspace, ids: set[str]) -> ForgetPlan:
    """What holds the words of exactly these turns."""
    return _plan(space, _everything(space), ids, None)


def _plan(space: Workspace, known: dict[str, _Known], ids: set[str], scope: ForgetScope | None) -> ForgetPlan:
    turns = _turns(space, ids)
    passages = Passages(turn.own_words for turn in turns.values())
    return ForgetPlan(
        scope=scope,
        ids=ids,
        turns=turns,
        entries=_entries(known[id] for id in ids),
        quoting=_quoting(space, known.values(), ids, turns),
        preceding={id for turn in turns.values() if (id := space.turns.id_before(turn))} - ids,
        passages=passages,
        audits=[path for path in sorted(space.locations.audits.glob("*.json")) if audit_quotes(path, ids, passages)],
    )


def _lines(path: Path) -> Iterator[Record]:
    return (record for _, record in read_records(path) if record and is_entry(record))


def _everything(space: Workspace) -> dict[str, _Known]:
    """Every turn and entry, by id. Lines are read leniently: one in an odd shape must still be forgettable."""
    known: dict[str, _Known] = {}
    place_of = functools.cache(place_of_line)
    for line in itertools.chain(_lines(space.locations.sidecar), _lines(space.locations.store)):
        id, text = line["id"], {name: value for name, value in line.items() if isinstance(value, str)}.get
        if id not in known:
            session = line["session"].get("id") if isinstance(line.get("session"), dict) else None
            place = place_of(text("cwd"), text("project"), text("repo"))
            known[id] = _Known(id, text("ts") or text("date") or "", place, str(session) if session else None)
        known[id].category, known[id].summary = text("category") or "", text("summary")
    for id, ts, place, session in space.turns.whereabouts():
        item = known.setdefault(id, _Known(id, ts, Place()))
        item.ts, item.place, item.session = ts, place, session
    return known


def _within(scope: ForgetScope, known: dict[str, _Known], space: Workspace) -> set[str]:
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
    """The turns in the session's own files. If a fork was read first, the index has them under the fork's name."""
    paths = [
        path
        for path in {*space.sessions.files_read_as(session), *space.sessions.files_of(session)}
        if Path(path).is_file()
    ]
    turns = [
        turn for turn in read_turns(paths, lambda _: None, text_only=True, session=session) if turn.session == session
    ]
    twins = (space.turns.find_id(turn.id, turn.replay_key) for turn in turns)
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


def _quoting(space: Workspace, known: Iterable[_Known], ids: set[str], going: dict[str, Turn]) -> set[str]:
    held = space.sessions.holding(going)
    by_session: dict[str, list[str]] = {}
    for item in sorted(known, key=lambda item: item.ts):
        if item.session:
            by_session.setdefault(item.session, []).append(item.id)
    found: set[str] = set()
    for session, in_order in by_session.items():
        here = [going[id] for id in {*held.get(session, ()), *in_order} & going.keys()]
        if here and (staying := _turns(space, set(in_order) - ids)):
            turns = [turn for id in in_order if (turn := staying.get(id) or going.get(id))]
            titles = {each.id: each.model_title for each in space.moments.of_session(session) if each.model_title}
            found.update(quoting(turns, here, ids, titles))
    return found


def audit_quotes(path: Path, ids: set[str], passages: Passages) -> bool:
    """Whether a saved audit names one of these turns or quotes their words."""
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
