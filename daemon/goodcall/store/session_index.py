"""The sessions of the indexed turns: which have ended, and where they took place."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from goodcall import clock
from goodcall.privacy.places import Place
from goodcall.store.database import Database


@dataclass(frozen=True)
class SessionPart:
    """A session's turns in one file and at one place."""

    session: str
    file: str
    place: Place
    first: str
    last: str
    turns: int


class SessionIndex:
    def __init__(self, database: Database) -> None:
        self._db = database

    def ids_starting_with(self, prefix: str) -> list[str]:
        return self._db.ids_starting_with("sessions", prefix)

    def host_of(self, session: str) -> str | None:
        """Returns the session's host, or None if the session is not known."""
        host: str | None = self._db.value("SELECT host FROM sessions WHERE id = ?", session)
        return host

    def providers_of(self, host: str, session: str | None) -> set[str | None]:
        """Returns the providers that a session of this host ran on. None stands for one that is not recorded."""
        return self._providers(host, "id = ?", session)

    def providers_since(self, host: str, stamp: str) -> set[str | None]:
        """Returns the same for all of the host's sessions that were active after `stamp`."""
        return self._providers(host, "active_at > ?", stamp)

    def _providers(self, host: str, condition: str, value: str | None) -> set[str | None]:
        sql = "SELECT DISTINCT provider FROM sessions LEFT JOIN session_providers ON session = id WHERE host = ? AND "
        return {provider for (provider,) in self._db.rows(sql + condition, host, value)}

    def hosts(self) -> dict[str, str]:
        """Each session's host."""
        return dict(self._db.rows("SELECT id, host FROM sessions"))

    def files_of(self, session: str) -> list[str]:
        """The transcripts that hold its turns, and Codex's later files, which may hold none but are named after it."""
        rows = self._db.rows(
            "SELECT file FROM turns WHERE session = ?1"
            " UNION SELECT path FROM files WHERE host = 'codex' AND instr(path, '-' || ?1)"
            " AND (SELECT host FROM sessions WHERE id = ?1) = 'codex' ORDER BY 1",
            session,
        )
        return [file for (file,) in rows]

    def files_read_as(self, session: str) -> list[str]:
        """The transcripts whose reader last found itself in this session, even if their turns are filed elsewhere."""
        sql = "SELECT path FROM files WHERE json_extract(CAST(cursor AS TEXT), '$.context.session') = ?"
        return [path for (path,) in self._db.rows(sql, session)]

    def parts(self) -> list[SessionPart]:
        decode = functools.cache(msgspec.json.Decoder(Place).decode)
        sql = "SELECT session, file, place, min(ts), max(ts), count(*) FROM turns GROUP BY session, file, place"
        return [SessionPart(id, file, decode(place), *rest) for id, file, place, *rest in self._db.rows(sql)]

    def by_place(self) -> dict[Place, set[str]]:
        decode = functools.cache(msgspec.json.Decoder(Place).decode)
        sessions: dict[Place, set[str]] = {}
        for place, session in self._db.rows("SELECT DISTINCT place, session FROM turns"):
            sessions.setdefault(decode(place), set()).add(session)
        return sessions

    def latest_in_checkout(self, checkout: str | None) -> str | None:
        """The session that was last active there, or anywhere if `checkout` is None."""
        session: str | None = self._db.value(
            "SELECT session FROM turns JOIN sessions ON sessions.id = session"
            " WHERE ?1 IS NULL OR json_extract(CAST(place AS TEXT), '$.checkout') = ?1 ORDER BY active_at DESC LIMIT 1",
            checkout,
        )
        return session

    def holding(self, ids: Iterable[str]) -> dict[str, list[str]]:
        """For each session that holds or has replayed one of these turns, which of them."""
        found: dict[str, list[str]] = {}
        sql = "SELECT session FROM turns WHERE id = ?1 UNION SELECT session FROM replays WHERE id = ?1"
        for id in ids:
            for (session,) in self._db.rows(sql, id):
                found.setdefault(session, []).append(id)
        return found

    def note_kept_out_turn(self, session: str) -> None:
        self._db.run("INSERT OR IGNORE INTO sessions_with_kept_out_turns VALUES (?)", session)

    def has_kept_out_turn(self, session: str) -> bool:
        """Whether one has been met in it so far. A new database learns this again as it reads, in the same order."""
        return bool(self._db.value("SELECT 1 FROM sessions_with_kept_out_turns WHERE session = ?", session))

    def quiet(self, since: str) -> list[str]:
        """Those that have not ended, and were last active before `since` or on a clock that was far ahead."""
        sql = "SELECT id FROM sessions WHERE NOT ended AND active_at NOT BETWEEN ? AND ? ORDER BY active_at"
        return [id for (id,) in self._db.rows(sql, since, clock.ago(days=-1))]

    def mark_ended(self, session: str) -> None:
        self._db.run("UPDATE sessions SET ended = 1 WHERE id = ?", session)
