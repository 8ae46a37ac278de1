"""The turns that are worth the model's time, and which of them wait for it. Rows go when their turns do."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, NamedTuple

import msgspec

from goodcall import clock
from goodcall.capture.judge.prompt import Correction
from goodcall.store.database import Database
from goodcall.store.turn_index import TURN_COLUMNS, IndexedTurn, indexed_turn

Task = Literal["word", "live", "again", "history"]
"""Most urgent first. `again` is the second look at a doubtful turn, once its session has ended."""

WorkResult = Literal["worded", "judged", "no_reason", "refused", "not_sent", "unchanged"]

_URGENCY = "CASE task WHEN 'word' THEN 0 WHEN 'live' THEN 1 WHEN 'again' THEN 2 ELSE 3 END"
_UNDECIDED = "id NOT IN (SELECT id FROM moments WHERE phase IN ('kept', 'closed'))"
_NOT_AMONG = "id NOT IN (SELECT value FROM json_each(?))"
# Turns with no verdict, and what the user has kept that is still unworded. Captures come first, then new finds.
_UNJUDGED = """SELECT id, session,
        CASE WHEN phase IN ('kept', 'closed') THEN 'word' WHEN task = 'live' THEN task ELSE 'history' END,
        json_extract(CAST(correction AS TEXT), '$.viewer')
    FROM ({0}) JOIN turns USING (id) LEFT JOIN model_work USING (id) LEFT JOIN moments USING (id)
    WHERE CASE WHEN phase IN ('kept', 'closed')
        THEN wording IS NULL AND coalesce(outcome, '') NOT IN ('no_reason', 'refused', 'unchanged', 'worded')
        ELSE id NOT IN (SELECT id FROM model_verdicts) END
    ORDER BY coalesce(phase, '') IN ('captured', 'kept', 'closed') DESC,
        live AND turns.verdict IN ('capture', 'review') DESC, turns.score DESC, id"""
_LONGEST_WAIT = timedelta(days=1)


@dataclass(frozen=True)
class Job:
    item: IndexedTurn
    task: Task
    failures: int
    correction: Correction | None

    @property
    def id(self) -> str:
        return self.item.turn.id


class Unjudged(NamedTuple):
    id: str
    session: str
    task: Task
    refused_to: str | None  # the viewer whose entry for it waits to be mended


class Worklist:
    def __init__(self, database: Database) -> None:
        self._db = database

    def note_worth_asking(self, id: str) -> None:
        self._db.run("INSERT OR IGNORE INTO model_work (id) SELECT id FROM turns WHERE id = ?", id)

    def add(self, id: str, task: Task, wait_seconds: float = 0) -> None:
        """A job that already waits is brought forward, and keeps its task unless this one is to word it."""
        self._db.run(
            "INSERT INTO model_work (id, task, due_at) SELECT id, ?2, ?3 FROM turns WHERE id = ?1"
            " ON CONFLICT (id) DO UPDATE SET outcome = NULL, problem = NULL,"
            " due_at = CASE WHEN task IS NULL THEN ?3 ELSE min(due_at, ?3) END,"
            " task = CASE WHEN task IS NULL OR ?2 = 'word' THEN ?2 ELSE task END",
            *(id, task, clock.stamp(clock.now() + timedelta(seconds=wait_seconds))),
        )

    def withdraw(self, id: str) -> None:
        """The turn is not worth asking about after all."""
        self._db.run("DELETE FROM model_work WHERE id = ?", id)

    def bring_back_within(self, wait_seconds: float) -> None:
        """Makes due what is further off than any wait, as after the clock has been put back."""
        now = clock.now()
        self._db.run(
            "UPDATE model_work SET due_at = ? WHERE task IS NOT NULL AND due_at > CASE WHEN failures THEN ? ELSE ? END",
            *map(clock.stamp, (now, now + _LONGEST_WAIT, now + timedelta(seconds=wait_seconds + 1))),
        )

    def waiting(self, limit: int) -> list[Job]:
        """The most urgent first."""
        return self._jobs("1", limit=limit)

    def unjudged(self, id: str | None = None) -> list[Unjudged]:
        """What an agent could be asked about, whether or not it is queued: the best first, or just this one."""
        if id:
            rows = self._db.rows(_UNJUDGED.format("SELECT ? AS id"), id)
        else:
            rows = self._db.rows(_UNJUDGED.format("SELECT id FROM model_work UNION SELECT id FROM moments"))
        return [Unjudged(*row) for row in rows]

    def job(self, id: str, task: Task) -> Job | None:
        """A job that need not be queued. None if its turn has gone."""
        sql = f"SELECT correction, {TURN_COLUMNS} FROM turns LEFT JOIN model_work USING (id) WHERE id = ?"
        return next((_job(task, 0, *row) for row in self._db.rows(sql, id)), None)

    def first_due(self, *, with_history: bool, without: Collection[str]) -> Job | None:
        condition = f"due_at <= ? AND (? OR task != 'history') AND {_NOT_AMONG}"
        due = self._jobs(condition, clock.stamp(), with_history, json.dumps(list(without)), limit=1)
        return next(iter(due), None)

    def companions(self, first: Job, *, with_history: bool, without: Collection[str], limit: int) -> list[Job]:
        """Other waiting jobs of the same project that have failed as often."""
        place = first.item.place
        return self._jobs(
            "id != ? AND (? OR task != 'history') AND failures = ? AND (NOT failures OR due_at <= ?)"
            " AND json_extract(CAST(place AS TEXT), '$.project') IS ?"
            " AND json_extract(CAST(place AS TEXT), '$.repos[0]') IS ?"
            f" AND {_NOT_AMONG}",
            *(first.id, with_history, first.failures, clock.stamp(), place.project, place.repo),
            json.dumps(list(without)),
            limit=limit,
        )

    def untried_ids(self, *, with_history: bool) -> set[str]:
        """The waiting jobs that have met no problem."""
        sql = "SELECT id FROM model_work WHERE task IS NOT NULL AND problem IS NULL AND (? OR task != 'history')"
        return {id for (id,) in self._db.rows(sql, with_history)}

    def unsettled_in(self, session: str) -> list[IndexedTurn]:
        """The session's turns that have neither a final verdict nor a decision of the user's."""
        return self._turns(
            f"session = ? AND id NOT IN (SELECT id FROM model_verdicts WHERE final) AND {_UNDECIDED}", session
        )

    def unjudged_since(self, since: str) -> list[IndexedTurn]:
        """The turns that neither the model nor the user has decided on, likeliest first."""
        return self._turns(
            f"ts >= ? AND (task IS NULL OR task = 'history') AND {_UNDECIDED}"
            " AND id NOT IN (SELECT id FROM model_verdicts WHERE model_verdicts.verdict != 'unfounded')"
            " ORDER BY score DESC",
            since,
        )

    def latest(self, limit: int) -> list[IndexedTurn]:
        return self._turns("1 ORDER BY ts DESC LIMIT ?", limit)

    def neighbours(self, item: IndexedTurn, *, later: bool, limit: int) -> list[IndexedTurn]:
        """The nearest earlier or later turns of the same session and place, nearest first."""
        side, order = (">", "ASC") if later else ("<", "DESC")
        return self._turns(
            f"session = ? AND place = ? AND ts {side} ? ORDER BY ts {order} LIMIT ?",
            *(item.turn.session, msgspec.json.encode(item.place), item.turn.ts, limit),
        )

    def is_waiting(self, id: str) -> bool:
        return bool(self._db.value("SELECT task FROM model_work WHERE id = ?", id))

    def finish(self, job: Job, outcome: WorkResult) -> None:
        """Records the job's outcome. If the user asked for wording during the call and got none, that is still due."""
        self.note_worth_asking(job.id)
        self._db.run(
            "UPDATE model_work SET task = NULL, failures = 0, correction = NULL, problem = NULL, outcome = ?"
            " WHERE id = ? AND (task IS NULL OR task IN (?, 'history', 'again') OR ?)",
            *(outcome, job.id, job.task, outcome == "worded"),
        )

    def ask_again(self, job: Job, correction: Correction) -> None:
        self.note_worth_asking(job.id)
        self._db.run(
            "UPDATE model_work SET correction = ?, due_at = ?, problem = NULL WHERE id = ?",
            *(msgspec.json.encode(correction), clock.stamp(), job.id),
        )

    def postpone(self, job: Job, problem: str, retry_seconds: float) -> None:
        """A turn that keeps failing is tried ever more rarely, but never given up."""
        wait = min(timedelta(seconds=retry_seconds * 4 ** min(job.failures, 10)), _LONGEST_WAIT)
        self._db.run(
            "UPDATE model_work SET failures = failures + 1, problem = ?, due_at = ? WHERE id = ? AND task IS NOT NULL",
            *(problem, clock.stamp(clock.now() + wait), job.id),
        )

    def forget_failures(self) -> None:
        self._db.run(
            "UPDATE model_work SET due_at = ?, failures = 0, problem = NULL WHERE task IS NOT NULL AND failures",
            clock.stamp(),
        )

    def cancel(self, task: Task) -> int:
        sql = "UPDATE model_work SET task = NULL, failures = 0, correction = NULL, problem = NULL WHERE task = ?"
        return self._db.run(sql, task)

    def outcomes(self, ids: Iterable[str]) -> dict[str, WorkResult | None]:
        """Returns each job's outcome, which is None while it waits."""
        sql = "SELECT CASE WHEN task IS NULL THEN coalesce(outcome, 'not_sent') END FROM model_work WHERE id = ?"
        return {id: rows[0][0] if (rows := self._db.rows(sql, id)) else "not_sent" for id in ids}

    def problem(self) -> str | None:
        """What last went wrong for a job that still waits."""
        problem: str | None = self._db.value(
            "SELECT problem FROM model_work WHERE task IS NOT NULL AND problem IS NOT NULL LIMIT 1"
        )
        return problem

    def counts(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT task, count(*) FROM model_work WHERE task IS NOT NULL GROUP BY task"))

    def _turns(self, condition: str, *values: object) -> list[IndexedTurn]:
        rows = self._db.rows(f"SELECT {TURN_COLUMNS} FROM model_work JOIN turns USING (id) WHERE {condition}", *values)
        return [indexed_turn(*row) for row in rows]

    def _jobs(self, condition: str, *values: object, limit: int) -> list[Job]:
        rows = self._db.rows(
            f"SELECT task, failures, correction, {TURN_COLUMNS} FROM model_work JOIN turns USING (id)"
            f" WHERE task IS NOT NULL AND {condition}"
            f" ORDER BY {_URGENCY}, failures, correction IS NULL,"
            f" CASE task WHEN 'history' THEN -score ELSE 0 END, ts LIMIT {limit}",
            *values,
        )
        return [_job(*row) for row in rows]


def _job(task: Task, failures: int, correction: bytes | None, *turn: Any) -> Job:
    return Job(
        indexed_turn(*turn), task, failures, msgspec.json.decode(correction, type=Correction) if correction else None
    )
