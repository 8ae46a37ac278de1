"""The recurring jobs. The style audit is not among them: it runs only when asked.

Each job is a short tick that compares stored times with the wall clock, so none runs late after the machine sleeps.
"""

from collections.abc import Callable
from datetime import UTC

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from goodcall.capture.sweep import end_quiet_sessions
from goodcall.server.app import App
from goodcall.server.new_version import VersionWatch
from goodcall.server.upkeep import apply_rules, daily_upkeep
from goodcall.settings import Settings

_POLL_SECONDS = 2.0


class Schedule:
    def __init__(self, app: App, versions: VersionWatch) -> None:
        self._app, self._versions = app, versions
        self._applied: Settings | None = None
        self._scheduler = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(3)},
            job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1},
        )
        settings = app.space.config.last_good.settings
        scan_seconds = settings.transcripts.scan_seconds
        self._every(min(_POLL_SECONDS, scan_seconds), "polling", self._poll)
        self._every(scan_seconds, "safety scan", self._safety_scan)
        self._every(min(60, settings.capture.session_quiet_minutes * 30), "sweeping", self._sweep)
        self._every(600, "upkeep", self._upkeep)

    def start(self) -> None:
        self._scheduler.start()

    def stop(self) -> None:
        self._scheduler.shutdown(wait=True)

    def _every(self, seconds: float, name: str, job: Callable[[], None]) -> None:
        def guarded() -> None:
            with self._app.problems.watching(name):
                job()

        self._scheduler.add_job(guarded, "interval", seconds=seconds, id=name)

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
