"""The recurring jobs. The style audit is not among them: it runs only when asked.

A job is due by whichever clock says so first. The monotonic one is deaf to a wall clock that is put back, and the
wall clock makes up for a machine's sleep. A job that has missed many turns runs once.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from goodcall import clock
from goodcall.capture.sweep import end_quiet_sessions
from goodcall.evidence.forget import finish_forgetting
from goodcall.server.app import App
from goodcall.server.new_version import VersionWatch
from goodcall.server.upkeep import apply_rules, daily_upkeep
from goodcall.settings import Settings

_POLL_SECONDS = 2.0


@dataclass(frozen=True)
class _Reading:
    """Both clocks at one moment."""

    monotonic: float = field(default_factory=time.monotonic)
    wall: float = field(default_factory=lambda: clock.now().timestamp())


@dataclass
class _Job:
    name: str
    seconds: float
    work: Callable[[], None]
    started: _Reading = field(default_factory=_Reading)
    running: Future[None] | None = None

    def is_due(self, now: _Reading) -> bool:
        waited = max(now.monotonic - self.started.monotonic, now.wall - self.started.wall)
        return waited >= self.seconds and (self.running is None or self.running.done())


class Schedule:
    def __init__(self, app: App, versions: VersionWatch) -> None:
        self._app, self._versions = app, versions
        self._applied: Settings | None = None
        settings = app.space.config.last_good.settings
        self._jobs = [
            _Job("polling", min(_POLL_SECONDS, settings.transcripts.scan_seconds), self._poll),
            _Job("safety scan", settings.transcripts.scan_seconds, self._safety_scan),
            _Job("sweeping", min(60, settings.capture.session_quiet_minutes * 30), self._sweep),
            _Job("erasing", 10, lambda: finish_forgetting(app.space)),
            _Job("upkeep", 600, self._upkeep),
        ]
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="schedule", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Waits for the jobs that are running."""
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        tick = min(job.seconds for job in self._jobs)
        with ThreadPoolExecutor(3) as pool:
            while not self._stopping.wait(tick):
                now = _Reading()
                for job in self._jobs:
                    if job.is_due(now):
                        job.started, job.running = now, pool.submit(self._attempt, job.name, job.work)

    def _attempt(self, name: str, work: Callable[[], None]) -> None:
        with self._app.problems.watching(name):
            work()

    def _poll(self) -> None:
        app = self._app
        if not app.space.has_consent() or app.space.db.is_lost or self._versions.look():
            app.stop_requested.set()
            return
        app.pipeline.poll()
        app.pipeline.retry()
        settings = app.space.config.current()
        # After any reload, even to equal rules: an editor's save can leave the file empty for an instant.
        if settings is not self._applied:
            apply_rules(app.space, settings)
            self._applied = settings
        if app.space.moments.count_due():
            app.pipeline.wake()  # a write that failed on another thread
        app.judge.has_work.set()
        app.search_worker.wake()

    def _safety_scan(self) -> None:
        self._app.pipeline.find_roots()
        self._app.pipeline.request_scan()
        if self._app.space.places.has_unreadable:  # access may have been granted since
            apply_rules(self._app.space, self._app.space.config.current())

    def _sweep(self) -> None:
        if not self._app.pipeline.has_backlog:
            for session in end_quiet_sessions(self._app.space):
                self._app.judge.look_again(session)

    def _upkeep(self) -> None:
        self._app.desk.discard_old()
        if not self._app.pipeline.has_backlog:
            daily_upkeep(self._app.space)
