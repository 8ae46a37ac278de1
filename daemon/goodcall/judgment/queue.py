"""The moments that have been found: which are captured, and which await review."""

from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from goodcall.judgment.moment import Category, Wording
from goodcall.privacy.places import Place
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


class MomentQueue:
    def __init__(self, database: Database) -> None:
        self._db = database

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
        return self.select("review = 'open' ORDER BY ts")

    def count_awaiting_review(self) -> dict[str, int]:
        counted = dict(self._db.rows("SELECT state, count(*) FROM moments WHERE review = 'open' GROUP BY state"))
        return {state: counted.get(state, 0) for state in ("live", "swept", "candidate")}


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
