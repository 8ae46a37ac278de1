"""The running daemon's parts, wired together."""

import threading
import time
from collections.abc import Callable

from goodcall import clock
from goodcall.capture.capture import Capture
from goodcall.capture.judge.conversation import ConversationJudge
from goodcall.capture.judge.intake import Intake
from goodcall.capture.judge.judge import Judge
from goodcall.capture.screen.pool import ScreenPool
from goodcall.capture.screen.screen import Screen
from goodcall.capture.screening import Screening
from goodcall.errors import GoodcallError
from goodcall.evidence.search.requests import WORKER, Ranked
from goodcall.models.child import Child
from goodcall.models.jobs.desk import Desk
from goodcall.models.language.gateway import Gateway
from goodcall.moments.workspace import Workspace
from goodcall.server.model_worker import ModelWorker
from goodcall.server.notices import Notices
from goodcall.server.pipeline import Pipeline
from goodcall.server.problems import Problems
from goodcall.server.search_worker import SearchWorker

_POLL_SECONDS = 0.1


class Stored:
    """What a handler has whether or not the daemon runs."""

    def __init__(self, space: Workspace) -> None:
        self.space = space
        self.ranker = Child(WORKER, Ranked)


class App(Stored):
    def __init__(self, space: Workspace, stop_requested: threading.Event) -> None:
        super().__init__(space)
        self.stop_requested = stop_requested
        self.started = clock.stamp()
        self.problems = Problems(space.start_problems)
        self.notices = Notices()
        self.model = Gateway(space.locations, space.config)
        self.desk = Desk(space.db)
        use_encoder = space.config.last_good.settings.capture.encoder
        self.screen = Screen(use_encoder)
        self._screen_pool = ScreenPool(use_encoder, on_done=lambda: self.pipeline.wake())
        intake = Intake(space, self.model)
        self.capture = Capture(space, self.notices.announce)
        self.judge = Judge(space, self.model, intake, self.capture, self.desk)
        self.conversation_judge = ConversationJudge(space, self.judge, self.desk)
        self._model_worker = ModelWorker(self.judge, space.locations, self.problems)
        screening = Screening(space, self.screen, self._screen_pool, intake, wake=lambda: self.pipeline.wake())
        self.pipeline: Pipeline = Pipeline(space, screening, self.capture, self.problems)
        self.search_worker = SearchWorker(space, self.pipeline, self.problems)

    def start(self) -> None:
        self.pipeline.start()
        self._model_worker.start()
        self.search_worker.start()

    def close(self) -> None:
        self.model.close()
        self._model_worker.stop()
        self.search_worker.stop()
        self.ranker.close()
        self.pipeline.stop(interrupt=self.screen.close)
        self.screen.close()
        self._screen_pool.close()

    def wait_until_caught_up(self, while_waiting: Callable[[], None], timeout: float | None = None) -> None:
        """Raises GoodcallError if something is in the way, or time runs out. `while_waiting` may raise to give up."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while not self.pipeline.is_caught_up():
            if self.pipeline.is_stuck and (problems := self.problems.listed()):
                raise GoodcallError(f"the daemon cannot catch up: {problems[0]['message']}")
            if self.stop_requested.wait(_POLL_SECONDS) or (deadline and time.monotonic() > deadline):
                raise GoodcallError("the daemon has not caught up yet. See: goodcall status")
            while_waiting()
