"""The moments that have been found: which are captured, and which await review."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

import msgspec

from goodcall import clock
from goodcall.config import LiveConfig
from goodcall.moments.judgment import Category, Wording
from goodcall.privacy.places import Place
from goodcall.settings import ReviewSettings
from goodcall.store.database import Database
from goodcall.store.turn_index import TURN_COLUMNS, indexed_turn
from goodcall.turn import Turn

State = Literal["live", "swept", "candidate"]

Stage = Literal["queued", "due", "stored"]
"""`queued`: in neither store. `due`: to be written. `stored`: in the sidecar, and in the main store if worded."""

Review = Literal["open", "kept", "closed"]
"""`kept` can still be changed; `closed` is past its review window."""

Writer = Literal["built-in", "model", "user"]

_COLUMNS = "state, moments.category, moments.score, found_at, stage, review, wording, writer"

# ?1 is the time before which candidates have expired, and ?2 is how much history is offered at once.
_CURRENT = "(state != 'candidate' OR review != 'open' OR CASE WHEN live THEN ts ELSE found_at END >= ?1)"
_HISTORY = "(NOT live AND state != 'live')"
_OFFERED = f"""review = 'open' AND {_CURRENT} AND (NOT {_HISTORY} OR id IN (
    SELECT id FROM moments JOIN turns USING (id) WHERE review = 'open' AND {_HISTORY} AND {_CURRENT}
    ORDER BY state = 'candidate', moments.score DESC, id LIMIT ?2))"""


@dataclass(frozen=True, kw_only=True)
class Moment:
    turn: Turn
    place: Place
    state: State
    category: Category
    score: float
    found_at: str
    stage: Stage = "queued"
    review: Review = "open"
    wording: Wording | None = None
    writer: Writer | None = None

    @property
    def id(self) -> str:
        """A turn has at most one moment, so every machine derives the same id."""
        return self.turn.id

    @property
    def rank(self) -> tuple[bool, float, str]:
        """Sorts the best first."""
        return self.state == "candidate", -self.score, self.id

    @property
    def category_if_kept(self) -> Category:
        """A candidate's `category` is only the nearest one, until it is promoted."""
        return "other" if self.state == "candidate" else self.category

    def filed_under(self, category: Category) -> "Moment":
        """A confirmed category makes a confirmed moment of a candidate, and "other" does the reverse."""
        state: State = "live" if self.state == "live" else "candidate" if category == "other" else "swept"
        return replace(self, state=state, category=category)


class MomentQueue:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._config: LiveConfig | None = None
        self._counted: tuple[object, Counter[tuple[str, bool]]] = (None, Counter())

    def follow(self, config: LiveConfig) -> None:
        """Takes the limits on what is offered from the user's settings, rather than from the defaults."""
        self._config = config

    def save(self, moment: Moment) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO moments (id, state, category, score, found_at, stage, review, wording, writer)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(moment.id, moment.state, moment.category, moment.score, moment.found_at, moment.stage, moment.review),
            *(msgspec.json.encode(moment.wording) if moment.wording else None, moment.writer),
        )

    def remove(self, id: str) -> None:
        self._db.run("DELETE FROM moments WHERE id = ?", id)

    def select(self, condition: str = "1", *values: object) -> list[Moment]:
        """Moments that meet an SQL condition on `moments` and `turns`, which may end in ORDER BY and LIMIT."""
        sql = f"SELECT {_COLUMNS}, {TURN_COLUMNS} FROM moments JOIN turns USING (id) WHERE {condition}"
        return [_moment(row) for row in self._db.rows(sql, *values)]

    def get(self, id: str) -> Moment | None:
        return next(iter(self.select("id = ?", id)), None)

    def due(self, limit: int) -> list[Moment]:
        return self.select("stage = 'due' ORDER BY ts LIMIT ?", limit)

    def count_due(self) -> int:
        return int(self._db.value("SELECT count(*) FROM moments WHERE stage = 'due'"))

    def awaiting_review(self) -> list[Moment]:
        """All since consent, and the best of history. More of that is offered as it is reviewed."""
        return self.select(f"{_OFFERED} ORDER BY ts", *self._limits())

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
        return self.select(f"review = 'kept' OR ({_OFFERED}) ORDER BY ts", *self._limits())

    def unfinished(self, session: str) -> list[Moment]:
        """All of a session that is still in its review window, however much other history is waiting."""
        condition = f"session = ?2 AND review != 'closed' AND {_CURRENT} ORDER BY ts, turns.rowid"
        return self.select(condition, self._limits()[0], session)

    def _count_open(self) -> Counter[tuple[str, bool]]:
        """By state, and by whether it is history. Counted again only after a change, since `status` asks often."""
        version, counts = self._counted
        cutoff = self._limits()[0]
        if version != (now := (self._db.value("SELECT total_changes()"), cutoff)):
            rows = self._db.rows(
                f"SELECT state, {_HISTORY}, count(*) FROM moments JOIN turns INDEXED BY turn_times USING (id)"
                f" WHERE review = 'open' AND {_CURRENT} GROUP BY 1, 2",
                cutoff,
            )
            counts = Counter({(state, bool(is_history)): count for state, is_history, count in rows})
            self._counted = now, counts
        return counts

    def _limits(self) -> tuple[str, int]:
        settings = self._config.last_good.settings.review if self._config else ReviewSettings()
        return clock.ago(days=settings.candidate_days)[:13], settings.history_limit  # to the hour


def _moment(row: Any) -> Moment:
    state, category, score, found_at, stage, review, wording, writer, *turn_columns = row
    indexed = indexed_turn(*turn_columns)
    return Moment(
        turn=indexed.turn,
        place=indexed.place,
        state=state,
        category=category,
        score=score,
        found_at=found_at,
        stage=stage,
        review=review,
        wording=msgspec.json.decode(wording, type=Wording) if wording else None,
        writer=writer,
    )
