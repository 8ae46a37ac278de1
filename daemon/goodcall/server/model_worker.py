"""The one thread that waits on the language model, so that reading and capture never do."""

import threading

from goodcall.capture.judge.judge import Judge
from goodcall.locations import Locations
from goodcall.server.problems import Problems
from goodcall.store.consent import is_declined


class ModelWorker:
    def __init__(self, judge: Judge, locations: Locations, problems: Problems) -> None:
        self._judge, self._locations, self._problems = judge, locations, problems
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="model", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Ends the thread. Close the gateway first: that ends a call in progress."""
        self._stopping = True
        self._judge.has_work.set()
        self._thread.join(timeout=10)

    def _run(self) -> None:
        while not self._stopping:
            self._judge.has_work.clear()
            worked = False
            with self._problems.watching("judging"):
                worked = not is_declined(self._locations) and self._judge.step()
            if not (worked or self._stopping):
                self._judge.has_work.wait()
