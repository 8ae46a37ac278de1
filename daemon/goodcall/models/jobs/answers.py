"""The answers that unfinished jobs have had so far. Each goes when any turn that it draws on does."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from goodcall import clock
from goodcall.store.database import Database

State = Literal["asked", "given", "accepted"]
"""`given` has yet to be checked. One that fails its check is `asked` again."""

_KEPT_DAYS = 7


@dataclass(frozen=True)
class Saved:
    state: State
    answer: bytes | None  # JSON
    failed_tries: int


class Answers:
    def __init__(self, database: Database) -> None:
        self._db = database

    def get(self, digest: str) -> Saved | None:
        rows = self._db.rows("SELECT state, answer, failed_tries FROM model_answers WHERE digest = ?", digest)
        return Saved(*rows[0]) if rows else None

    def expect(self, digest: str, turn_ids: Iterable[str]) -> bool:
        """Makes room for an answer. False if one of its turns is no longer indexed."""
        ids = set(turn_ids)
        with self._db.transaction():
            if not all(self._db.value("SELECT 1 FROM turns WHERE id = ?", id) for id in ids):
                return False
            self._db.run("INSERT OR IGNORE INTO model_answers (digest, asked_at) VALUES (?, ?)", digest, clock.stamp())
            for id in ids:
                self._db.run("INSERT OR IGNORE INTO model_answer_turns VALUES (?, ?)", digest, id)
        return True

    def give(self, digest: str, answer: bytes, state: State = "given") -> bool:
        """Saves the first answer to come. False if there is one already, or the question has been withdrawn."""
        sql = "UPDATE model_answers SET state = ?, answer = ? WHERE digest = ? AND state = 'asked'"
        return bool(self._db.run(sql, state, answer, digest))

    def accept(self, digest: str) -> None:
        self._db.run("UPDATE model_answers SET state = 'accepted' WHERE digest = ?", digest)

    def ask_again(self, digest: str, *, counts: bool) -> None:
        sql = (
            "UPDATE model_answers SET state = 'asked', answer = NULL, failed_tries = failed_tries + ? WHERE digest = ?"
        )
        self._db.run(sql, counts, digest)

    def discard(self, digests: Iterable[str]) -> None:
        with self._db.transaction():
            for digest in digests:
                self._db.run("DELETE FROM model_answers WHERE digest = ?", digest)

    def discard_old(self) -> None:
        self._db.run("DELETE FROM model_answers WHERE asked_at < ?", clock.ago(days=_KEPT_DAYS))
