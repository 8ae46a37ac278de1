"""The one thread that fills the search index, and only while the pipeline has nothing to do."""

import threading

from goodcall.evidence.search.indexing import VectorMaker, index_words
from goodcall.moments.workspace import Workspace
from goodcall.server.pipeline import Pipeline
from goodcall.server.problems import Problems


class SearchWorker:
    def __init__(self, space: Workspace, pipeline: Pipeline, problems: Problems) -> None:
        self._space, self._pipeline, self._problems = space, pipeline, problems
        self.vectors = VectorMaker(space)
        self._wake = threading.Event()
        self._stopping = False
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
                    worked = self._space.has_consent() and (index_words(self._space) or self.vectors.step())
            if not (worked or self._stopping):
                self._wake.wait()
