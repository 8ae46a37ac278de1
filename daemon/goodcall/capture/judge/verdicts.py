"""Which turns the model has judged. A file, with no text in it, so that a rebuilt database pays for none twice."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from goodcall.moments.judgment import Category
from goodcall.moments.restoring import restore_rejections
from goodcall.moments.workspace import Workspace
from goodcall.store.files import append_line
from goodcall.store.jsonl import read_records

_LOADED = "model_verdicts_loaded"


@dataclass(frozen=True)
class ModelVerdict:
    id: str
    verdict: Literal["confirmed", "candidate", "none", "unfounded"]  # an unfounded one changes nothing
    category: Category
    automatic: bool  # whether a confirmed moment was to be written without review
    final: bool  # the end of its session calls for no second look
    v: int = 1


class ModelVerdicts:
    def __init__(self, space: Workspace) -> None:
        self._space, self._db = space, space.db
        self._path = space.locations.model_verdicts

    def restore(self) -> None:
        """Fills a new database from the file."""
        if self._db.fact(_LOADED):
            return
        with self._db.transaction():
            for _, record in read_records(self._path):
                try:
                    self._index(msgspec.convert(record, ModelVerdict))
                except msgspec.ValidationError:
                    continue  # a torn line costs one repeated question
            rejected = self._db.rows("SELECT id FROM model_verdicts WHERE verdict = 'none'")
            restore_rejections(self._space, (id for (id,) in rejected))
            self._db.set_fact(_LOADED, "yes")

    def get(self, id: str) -> ModelVerdict | None:
        rows = self._db.rows("SELECT verdict, category, automatic, final FROM model_verdicts WHERE id = ?", id)
        return next((ModelVerdict(id, row[0], row[1], bool(row[2]), bool(row[3])) for row in rows), None)

    def record(self, verdict: ModelVerdict) -> None:
        append_line(self._path, msgspec.json.encode(verdict))
        self._index(verdict)

    def _index(self, verdict: ModelVerdict) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO model_verdicts VALUES (?, ?, ?, ?, ?)",
            *(verdict.id, verdict.verdict, verdict.category, verdict.automatic, verdict.final),
        )
