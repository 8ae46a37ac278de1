"""The table of moments, and the questions that are asked of it."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from goodcall import clock
from goodcall.config import LiveConfig
from goodcall.moments.judgment import Wording
from goodcall.moments.moment import Moment, Phase
from goodcall.store.database import Database
from goodcall.store.turn_index import TURN_COLUMNS, indexed_turn

_COLUMNS = "phase, source, due, moments.category, moments.score, found_at, wording, writer, title"

_OPEN = "phase IN ('candidate', 'suggested', 'captured', 'rejected')"
_CAPTURED = "phase IN ('captured', 'rejected', 'kept', 'closed')"
_STATE = """CASE WHEN phase IN ('candidate', 'rejected') OR (source = 'swept' AND moments.category = 'other')
    THEN 'candidate' ELSE source END"""  # as Moment.state
# ?1 is the time before which candidates have expired, and ?2 is how much history is offered at once.
_CURRENT = "(phase != 'candidate' OR CASE WHEN live THEN ts ELSE found_at END >= ?1)"
_HISTORY = "(NOT live AND source != 'live')"
_OFFERED = f"""{_OPEN} AND {_CURRENT} AND (NOT {_HISTORY} OR id IN (
    SELECT id FROM moments JOIN turns USING (id) WHERE {_OPEN} AND {_HISTORY} AND {_CURRENT}
    ORDER BY {_STATE} = 'candidate', moments.score DESC, id LIMIT ?2))"""


class MomentQueue:
    def __init__(self, database: Database, config: LiveConfig) -> None:
        self._db, self._config = database, config
        self._counted: tuple[object, Counter[tuple[str, bool]]] = (None, Counter())

    def save(self, moment: Moment) -> None:
        """Writes no line: a change to a captured moment goes through `publish`, or is made due."""
        self._db.run(
            "INSERT OR REPLACE INTO moments (id, phase, source, due, category, score, found_at, wording, writer, title)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(moment.id, moment.phase, moment.source, moment.due, moment.category, moment.score, moment.found_at),
            *(msgspec.json.encode(moment.wording) if moment.wording else None, moment.writer, moment.model_title),
        )

    def remove(self, id: str) -> None:
        self._db.run("DELETE FROM moments WHERE id = ?", id)

    def scrub(self, id: str, *, title: Callable[[str], str], wording: Callable[[str], str]) -> None:
        """Passes a moment's title, and each field of its wording, through a redaction."""
        if moment := self.get(id):
            if moment.wording:
                fields = (text and wording(text) for text in msgspec.structs.astuple(moment.wording))
                moment = moment.worded(Wording(*fields), moment.writer)
            self.save(moment.titled(moment.model_title and title(moment.model_title)))

    def erase_model_text(self, ids: Iterable[str]) -> None:
        """Deletes a model's titles for these moments, and every refused answer, which may quote any turn."""
        for id in ids:
            self._db.run("UPDATE moments SET title = NULL WHERE id = ?", id)
        self._db.run("UPDATE model_work SET correction = NULL")

    def get(self, id: str) -> Moment | None:
        return next(iter(self._select("id = ?", id)), None)

    def ids_starting_with(self, prefix: str) -> list[str]:
        return self._db.ids_starting_with("moments", prefix)

    def of_session(self, session: str) -> list[Moment]:
        return self._select("session = ? ORDER BY ts, turns.rowid", session)

    def due(self, limit: int) -> list[Moment]:
        return self._select("due ORDER BY ts LIMIT ?", limit)

    def count_due(self) -> int:
        return int(self._db.value("SELECT count(*) FROM moments WHERE due"))

    def written(self) -> list[Moment]:
        """Those that should be in the sidecar by now."""
        return self._select(f"{_CAPTURED} AND NOT due ORDER BY ts")

    def captured_ids(self) -> set[str]:
        return {id for (id,) in self._db.rows(f"SELECT id FROM moments WHERE {_CAPTURED}")}

    def titles_and_wording(self) -> dict[str, tuple[str | None, Wording | None]]:
        """Returns the model's title and the wording, by id, of each moment that has either."""
        rows = self._db.rows("SELECT id, title, wording FROM moments WHERE title NOTNULL OR wording NOTNULL")
        return {id: (title, wording and msgspec.json.decode(wording, type=Wording)) for id, title, wording in rows}

    def suggested(self) -> list[Moment]:
        """The confirmed moments that wait for the user, however much history is offered at once."""
        return self._select("phase = 'suggested' ORDER BY ts")

    def unworded(self) -> list[Moment]:
        """The captures that have no wording, but for those that a model has rejected."""
        return self._select(f"{_CAPTURED} AND phase != 'rejected' AND wording IS NULL ORDER BY ts")

    def count_unworded(self) -> int:
        """How many are in the sidecar only."""
        return int(self._db.value(f"SELECT count(*) FROM moments WHERE {_CAPTURED} AND NOT due AND wording IS NULL"))

    def unclosed_phases(self) -> dict[str, Phase]:
        """Returns the phase, by id, of every moment that is still in its review window."""
        return dict(self._db.rows("SELECT id, phase FROM moments WHERE phase != 'closed'"))

    def awaiting_review(self) -> list[Moment]:
        """All since consent, and the best of history. More of that is offered as it is reviewed."""
        return self._select(f"{_OFFERED} ORDER BY ts", *self._limits())

    def count_awaiting_review(self) -> dict[str, int]:
        counts, room = self._count_open(), self._limits()[1]
        offered = {}
        for state in ("live", "swept", "candidate"):
            from_history = min(counts[state, True], room)
            offered[state], room = counts[state, False] + from_history, room - from_history
        return offered

    def count_held_back(self) -> int:
        """The history that is not offered yet."""
        return max(self._count_open().total() - sum(self.count_awaiting_review().values()), 0)

    def under_review(self) -> list[Moment]:
        """What awaits review, and what has been kept in sessions that are not finished."""
        return self._select(f"phase = 'kept' OR ({_OFFERED}) ORDER BY ts", *self._limits())

    def unfinished_between(self, since: str, until: str, found_after: str) -> list[Moment]:
        """All in their review window that were typed in this time, the history that is not offered yet included."""
        condition = f"phase != 'closed' AND {_CURRENT} AND ts BETWEEN ?2 AND ?3 AND found_at > ?4 ORDER BY ts"
        return self._select(condition, self._limits()[0], since, until, found_after)

    def unfinished(self, session: str) -> list[Moment]:
        """All of a session that is still in its review window, however much other history is waiting."""
        condition = f"session = ?2 AND phase != 'closed' AND {_CURRENT} ORDER BY ts, turns.rowid"
        return self._select(condition, self._limits()[0], session)

    def _select(self, condition: str, *values: object) -> list[Moment]:
        sql = f"SELECT {_COLUMNS}, {TURN_COLUMNS} FROM moments JOIN turns USING (id) WHERE {condition}"
        return [_moment(row) for row in self._db.rows(sql, *values)]

    def _count_open(self) -> Counter[tuple[str, bool]]:
        """Counts open moments by state and by being history. It is cached until a change, since `status` asks often."""
        version, counts = self._counted
        cutoff = self._limits()[0]
        if version != (now := (self._db.value("SELECT total_changes()"), cutoff)):
            rows = self._db.rows(
                f"SELECT {_STATE}, {_HISTORY}, count(*) FROM moments JOIN turns INDEXED BY turn_times USING (id)"
                f" WHERE {_OPEN} AND {_CURRENT} GROUP BY 1, 2",
                cutoff,
            )
            counts = Counter({(state, bool(is_history)): count for state, is_history, count in rows})
            self._counted = now, counts
        return counts

    def _limits(self) -> tuple[str, int]:
        settings = self._config.last_good.settings.review
        return clock.ago(days=settings.candidate_days)[:13], settings.history_limit  # to the hour


def _moment(row: Any) -> Moment:
    phase, source, due, category, score, found_at, wording, writer, title, *turn_columns = row
    indexed = indexed_turn(*turn_columns)
    return Moment(
        turn=indexed.turn,
        place=indexed.place,
        phase=phase,
        source=source,
        due=bool(due),
        category=category,
        score=score,
        found_at=found_at,
        wording=msgspec.json.decode(wording, type=Wording) if wording else None,
        writer=writer,
        model_title=title,
    )
