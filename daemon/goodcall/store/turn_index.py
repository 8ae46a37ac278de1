"""The index of redacted human turns and their sessions. It is the queue that the style audit mines."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from goodcall.outcome import OutcomeCommit, OutcomeRequest
from goodcall.privacy.places import Place
from goodcall.store.database import Database
from goodcall.store.kept_out import keys_of
from goodcall.turn import Turn

_decode_turn = msgspec.json.Decoder(Turn).decode
_decode_place = msgspec.json.Decoder(Place).decode


@dataclass(frozen=True)
class IndexedTurn:
    turn: Turn
    place: Place
    live: bool  # typed after consent


TURN_COLUMNS = "turns.turn, turns.file, turns.place, turns.live"


def indexed_turn(turn: bytes, file: str, place: bytes, live: int) -> IndexedTurn:
    """Builds one from TURN_COLUMNS. The `file` column follows a transcript that moves."""
    return IndexedTurn(msgspec.structs.replace(_decode_turn(turn), file=file), _decode_place(place), bool(live))


class TurnIndex:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, item: IndexedTurn) -> bool:
        """Adds a turn and reopens its session. Returns False if the turn, or a replay of it, is already here."""
        turn = item.turn
        with self._db.transaction():
            added = not self.find_id(turn.id, turn.replay_key) and self._db.run(
                "INSERT OR IGNORE INTO turns (id, replay_key, session, file, ts, live, place, turn)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                *(turn.id, turn.replay_key, turn.session, turn.file, turn.ts, item.live),
                *(msgspec.json.encode(item.place), msgspec.json.encode(turn)),
            )
            if added:
                self._db.run(
                    "INSERT INTO sessions (id, host, active_at) VALUES (?, ?, ?)"
                    " ON CONFLICT (id) DO UPDATE SET active_at = max(active_at, excluded.active_at), ended = 0",
                    *(turn.session, turn.host, turn.ts),
                )
        return bool(added)

    def note_replay(self, copy: Turn) -> None:
        """Notes the session and the hashes of a copy of an indexed turn, so that copies of the copy are known too."""
        item = self.get(self.find_id(copy.id, copy.replay_key) or "")
        if item is None or (item.turn.session, *keys_of(item.turn)) == (copy.session, *keys_of(copy)):
            return
        for key in keys_of(copy):
            self._db.run("INSERT OR IGNORE INTO replays VALUES (?, ?, ?)", key, copy.session, item.turn.id)

    def keys_of_copies(self, turn: Turn) -> set[str]:
        """The hashes of the turn and of every copy that has been met."""
        return {*keys_of(turn), *(key for (key,) in self._db.rows("SELECT key FROM replays WHERE id = ?", turn.id))}

    def erase_agent_text(self, cleared: Turn) -> None:
        """Stores a turn that has lost its agent text, and deletes the answers that a model gave from that."""
        with self._db.transaction():
            self.overwrite(cleared)
            self._db.run("DELETE FROM model_answer_turns WHERE id = ?", cleared.id)

    def whereabouts(self) -> list[tuple[str, str, Place, str]]:
        """Each turn's id, time, place and session."""
        decode_place = functools.cache(_decode_place)
        rows = self._db.rows("SELECT id, ts, place, session FROM turns ORDER BY rowid")
        return [(id, ts, decode_place(place), session) for id, ts, place, session in rows]

    def get(self, id: str) -> IndexedTurn | None:
        return next(iter(self._select("id = ?", id)), None)

    def of_session(self, session: str) -> list[IndexedTurn]:
        return self._select("session = ? ORDER BY ts, rowid", session)

    def of_file(self, file: str) -> list[IndexedTurn]:
        return self._select("file = ?", file)

    def ids_starting_with(self, prefix: str) -> list[str]:
        return self._db.ids_starting_with("turns", prefix)

    def ids_of_session(self, session: str) -> list[str]:
        """Returns the ids of the session's turns, in the order they were typed."""
        return [id for (id,) in self._db.rows("SELECT id FROM turns WHERE session = ? ORDER BY ts, rowid", session)]

    def ids_before(self, ts: str) -> list[str]:
        return [id for (id,) in self._db.rows("SELECT id FROM turns WHERE ts < ?", ts)]

    def id_before(self, turn: Turn) -> str | None:
        """The previous turn of its session."""
        sql = "SELECT id FROM turns WHERE session = ? AND ts < ? ORDER BY ts DESC LIMIT 1"
        id: str | None = self._db.value(sql, turn.session, turn.ts)
        return id

    def following(self, turn: Turn) -> IndexedTurn | None:
        """The next turn of its session."""
        return next(iter(self._select("session = ? AND ts > ? ORDER BY ts LIMIT 1", turn.session, turn.ts)), None)

    def last_at_each_place(self, session: str | None = None) -> list[IndexedTurn]:
        """Returns the latest turn at each place, of one session or of all."""
        among, values = ("WHERE session = ?", [session]) if session else ("", [])
        latest = f"SELECT rowid, max(ts) FROM turns {among} GROUP BY place"
        return self._select(f"rowid IN (SELECT rowid FROM ({latest}))", *values)

    def unscreened(self, *, live: bool, limit: int) -> list[IndexedTurn]:
        """Live turns in the order they were typed; history newest first, since that is what people remember."""
        order = "ASC" if live else "DESC"
        return self._select(f"verdict IS NULL AND live = ? ORDER BY ts {order} LIMIT ?", live, limit)

    def count_unscreened(self) -> int:
        """The turns that await the screen, for the first time or with their reply."""
        sql = "SELECT count(*) + (SELECT count(*) FROM late_replies) FROM turns WHERE verdict IS NULL"
        return int(self._db.value(sql))

    def notable_near(self, turn: Turn, distance: int) -> list[tuple[Turn, tuple[Any, ...]]]:
        """Each turn within `distance` of this one that the screen would capture or queue, and its `screened`."""
        side = "SELECT * FROM (SELECT rowid FROM turns WHERE session = ?1 AND ts {} ?2 ORDER BY ts {} LIMIT ?3)"
        rows = self._db.rows(
            "SELECT turn, verdict, category, score FROM turns"
            f" WHERE rowid IN ({side.format('<', 'DESC')} UNION {side.format('>=', 'ASC')})"
            " AND +verdict IN ('capture', 'review') AND id != ?4",
            *(turn.session, turn.ts, distance, turn.id),
        )
        return [(_decode_turn(row[0]), row[1:]) for row in rows]

    def set_screened(self, id: str, verdict: str, category: str, score: float) -> bool:
        """Saves a turn's verdict. Returns False if the turn has been removed meanwhile."""
        sql = "UPDATE turns SET verdict = ?, category = ?, score = ? WHERE id = ?"
        return bool(self._db.run(sql, verdict, category, score, id))

    def find_id(self, id: str, replay_key: str | None) -> str | None:
        """The id under which a turn, or a replay of it, is indexed."""
        found: str | None = self._db.value(
            "SELECT id FROM turns WHERE id = ?1 OR replay_key = ?2"
            " UNION ALL SELECT id FROM replays WHERE key IN (?1, ?2)",
            *(id, replay_key),
        )
        return found

    def set_reply(self, id: str, reply: str, provider: str | None = None) -> None:
        """Stores the agent's redacted reply. A turn keeps its first, unless the host has since written more of it."""
        with self._db.transaction():
            item = self.get(id)
            if item and reply != item.turn.reply and reply.startswith(item.turn.reply):
                turn = msgspec.structs.replace(item.turn, reply=reply, provider=item.turn.provider or provider)
                self.overwrite(turn)
                self._db.run(
                    "INSERT OR IGNORE INTO late_replies SELECT id FROM turns WHERE id = ? AND verdict NOTNULL", id
                )

    def set_outcome(self, turn: Turn, commits: tuple[OutcomeCommit, ...], requests: tuple[OutcomeRequest, ...]) -> None:
        """Saves what came of a turn. `turn` is as indexed, and was fetched in this transaction."""
        if (commits, requests) != (turn.commits, turn.pull_requests):
            self.overwrite(msgspec.structs.replace(turn, commits=commits, pull_requests=requests))

    def revise(self, id: str, reading: Turn, *, rescreen: bool) -> None:
        """Takes the user's words from a new, redacted reading of a turn, and leaves the agent's as they are."""
        with self._db.transaction():
            if item := self.get(id):
                words = {field: getattr(reading, field) for field in ("text", "via", "pastes")}
                revised = msgspec.structs.replace(item.turn, provider=item.turn.provider or reading.provider, **words)
                if revised != item.turn:
                    self.overwrite(revised)
            if rescreen:
                self._db.run("UPDATE turns SET verdict = NULL, category = NULL, score = NULL WHERE id = ?", id)

    def with_late_replies(self, limit: int) -> list[IndexedTurn]:
        """Turns that were screened before their reply came, newest first. Each is listed until `clear_late_reply`."""
        newest = (
            "SELECT id FROM late_replies CROSS JOIN turns INDEXED BY turn_times USING (id) ORDER BY ts DESC LIMIT ?"
        )
        return self._select(f"id IN ({newest}) ORDER BY ts DESC", limit)

    def clear_late_reply(self, id: str) -> None:
        self._db.run("DELETE FROM late_replies WHERE id = ?", id)

    def screened(self, id: str) -> tuple[Any, ...] | None:
        """What `set_screened` noted: verdict, category and score."""
        sql = "SELECT verdict, category, score FROM turns WHERE id = ? AND verdict IS NOT NULL"
        return next(iter(self._db.rows(sql, id)), None)

    def count_unsupported(self, session: str) -> int:
        """The session's turns in a language that the screen cannot judge."""
        return int(self._db.value("SELECT count(*) FROM turns WHERE session = ? AND verdict = 'unsupported'", session))

    def failed(self) -> list[IndexedTurn]:
        """The turns that the screen crashes on."""
        return self._select("verdict = 'failed' ORDER BY ts")

    def retry_failed(self) -> None:
        self._db.run("UPDATE turns SET verdict = NULL, category = NULL, score = NULL WHERE verdict = 'failed'")

    def places(self) -> list[Place]:
        return [_decode_place(place) for (place,) in self._db.rows("SELECT DISTINCT place FROM turns")]

    def ids_at(self, place: Place) -> list[str]:
        return [id for (id,) in self._db.rows("SELECT id FROM turns WHERE place = ?", msgspec.json.encode(place))]

    def remove(self, ids: Iterable[str]) -> int:
        """Removes turns with their moments, and the sessions that this leaves empty."""
        with self._db.transaction():
            removed = sum(self._db.run("DELETE FROM turns WHERE id = ?", id) for id in ids)
            if removed:
                self._db.run("DELETE FROM sessions WHERE NOT EXISTS (SELECT 1 FROM turns WHERE session = sessions.id)")
        return removed

    def note_activity(self, session: str, at: str) -> None:
        """The agent is still at work, so the session is not quiet."""
        self._db.run("UPDATE sessions SET active_at = ?1 WHERE id = ?2 AND active_at < ?1 AND NOT ended", at, session)

    def counts(self) -> dict[str, int]:
        return {
            "sessions": self._db.value("SELECT count(*) FROM sessions"),
            "turns": self._db.value("SELECT count(*) FROM turns"),
            "unsupported_language": self._db.value("SELECT count(*) FROM turns WHERE verdict = 'unsupported'"),
            "detector_failures": self._db.value("SELECT count(*) FROM turns WHERE verdict = 'failed'"),
        }

    def overwrite(self, turn: Turn) -> None:
        """Gives an indexed turn new text. Its id, verdict and moment stay."""
        self._db.run("UPDATE turns SET turn = ? WHERE id = ?", msgspec.json.encode(turn), turn.id)

    def _select(self, condition: str, *values: object) -> list[IndexedTurn]:
        rows = self._db.rows(f"SELECT {TURN_COLUMNS} FROM turns WHERE {condition}", *values)
        return [indexed_turn(*row) for row in rows]
