"""The one thread that fills the search index, and only while the pipeline has nothing to do."""

import threading
import time

from goodcall.evidence.search.indexing import VectorMaker, index_wording
from goodcall.moments.workspace import Workspace
from goodcall.server.pipeline import Pipeline
from goodcall.server.problems import Problems

_BYTES_FOR_A_QUIET_SECOND = 500_000


class SearchWorker:
    def __init__(self, space: Workspace, pipeline: Pipeline, problems: Problems) -> None:
        self._space, self._pipeline, self._problems = space, pipeline, problems
        self.vectors = VectorMaker(space)
        self._wake = threading.Event()
        self._stopping = False
        self._store_size, self._store_changed_at = 0, 0.0
        self._thread = threading.Thread(target=self._run, name="search", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self._wake.set()
        self.vectors.close()
        self._thread.join(timeout=10)

    def _run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            worked = False
            if self._pipeline.is_stuck or not self._pipeline.lag_seconds:
                with self._problems.watching("indexing for search"):
                    worked = self._space.has_consent() and self._step()
            if not (worked or self._stopping):
                self._wake.wait()

    def _step(self) -> bool:
        if self._space.search.add_due_turns():
            return True
        if self._is_store_quiet():
            index_wording(self._space)
        return self.vectors.step()

    def _is_store_quiet(self) -> bool:
        """Whether the main store has rested long enough for its size, since indexing wording reads all of it."""
        size, now = self._space.stores.main.size(), time.monotonic()
        if size != self._store_size:
            self._store_size, self._store_changed_at = size, now
        return now - self._store_changed_at >= size // _BYTES_FOR_A_QUIET_SECOND
