"""The one thread that reads, screens and writes, always taking live work before history."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from functools import partial

from goodcall.capture.capture import Capture
from goodcall.capture.screening import Screening
from goodcall.errors import GoodcallError, describe
from goodcall.models.child import ChildClosedError
from goodcall.moments.workspace import Workspace
from goodcall.protocol.status import BacklogCounts
from goodcall.server.ingest import ingest
from goodcall.server.outcomes import OutcomeFinder
from goodcall.server.problems import Problems
from goodcall.server.reread import Rereader
from goodcall.server.unread import UnreadFiles
from goodcall.server.watcher import Watcher
from goodcall.server.worktrees import Worktrees
from goodcall.transcripts.roots import Root, candidate_roots, hosts_with_transcripts


class Pipeline:
    def __init__(self, space: Workspace, screening: Screening, capture: Capture, problems: Problems) -> None:
        self._space, self._screening, self._capture, self._problems = space, screening, capture, problems
        self.backlog = UnreadFiles(space.checkpoints.signatures())
        self.watcher = Watcher(self.notice, self.request_scan)
        self._rereader, self._outcomes = Rereader(space), OutcomeFinder(space)
        self._worktrees = Worktrees(space)
        self.roots: list[Root] = []
        self._unagreed_roots: list[Root] = []
        self._wake = threading.Event()
        self._scan_wanted = True
        self._stopping = False
        self._failed: set[str] = set()  # areas that wait for the next retry
        self._crashed_on: set[str] = set()
        self._has_scanned = False
        self._busy_since: float | None = time.monotonic()
        self._thread = threading.Thread(target=self._run, name="pipeline", daemon=True)

    def start(self) -> None:
        self.watcher.start()
        self.find_roots()
        self.poll()
        self._thread.start()

    def stop(self, interrupt: Callable[[], None]) -> None:
        """Ends the thread. `interrupt` ends a call to the detector in progress, whose turns stay unscreened."""
        self._stopping = True
        self._wake.set()
        interrupt()
        self.watcher.stop()
        self._thread.join(timeout=10)

    def notice(self, path: str) -> None:
        self.backlog.add(path)
        self._wake.set()

    def request_scan(self) -> None:
        self._scan_wanted = True
        self._wake.set()

    def wake(self) -> None:
        """Has the thread look for turns to screen and moments to write."""
        self._wake.set()

    def retry(self) -> None:
        if self._failed:
            self._failed = set()
            self._wake.set()

    def find_roots(self) -> None:
        """Chooses the folders to watch and read: only those of hosts that the user has agreed to."""
        found = candidate_roots(os.environ, self._space.config.last_good.settings.transcripts.extra_folders)
        agreed = {*self._space.consent.hosts, "custom"}
        self.roots = [root for root in found if root.host in agreed]
        self._unagreed_roots = [root for root in found if root.host not in agreed]

    def take_up_new_hosts(self) -> None:
        """Starts reading the hosts that have just been agreed to."""
        self.find_roots()
        self.backlog.reconsider_unagreed()
        self.request_scan()

    def waiting_hosts(self) -> list[str]:
        """The hosts that have transcripts here, and that the user has not agreed to."""
        return sorted({*hosts_with_transcripts(self._unagreed_roots), *self.backlog.unagreed.copy().values()})

    def poll(self) -> None:
        """The cheap checks: roots that have appeared, and files that grew without an event."""
        if self.watcher.follow(self.roots):
            self.request_scan()
        if self.backlog.poll_active():
            self._wake.set()

    def unread(self) -> list[str]:
        """The transcripts that are behind, by a fresh look at the disk."""
        return self.backlog.unread(self.roots)

    def unread_files(self, *, fresh_look: bool) -> int:
        unread = self.backlog.unread(self.roots if fresh_look or not self._has_scanned else None)
        if unread and fresh_look and self._busy_since is None:
            self.request_scan()
        return len(unread)

    def progress(self, *, fresh_look: bool) -> tuple[BacklogCounts, bool]:
        """Returns what is left to do, and `caught_up`: nothing is, and no transcript is due a second reading."""
        space = self._space
        # In the order that work flows, so that nothing slips between two of the checks.
        left = BacklogCounts(
            unread_files=self.unread_files(fresh_look=fresh_look),
            unscreened_turns=space.turns.count_unscreened(),
            unwritten_captures=space.moments.count_due(),
        )
        if any(left.values()):
            return left, False
        if space.later_reads.are_waiting():
            self._wake.set()  # a moment may have been found by another thread
            return left, False
        return left, not space.turns.count_unscreened()  # rereading may have left turns to screen again

    def is_caught_up(self) -> bool:
        """Looks at the disk only once nothing is known to be left."""
        return all(self.progress(fresh_look=fresh_look)[1] for fresh_look in (False, True))

    @property
    def has_backlog(self) -> bool:
        """Whether turns are known to await reading or screening. A routine scan in progress does not count."""
        return bool(self.unread_files(fresh_look=False) or self._space.turns.count_unscreened())

    @property
    def is_stuck(self) -> bool:
        return bool(self._failed)

    @property
    def lag_seconds(self) -> float:
        """How long there has been work outstanding."""
        since = self._busy_since
        return 0.0 if since is None else time.monotonic() - since

    def _run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            self._busy_since = self._busy_since or time.monotonic()
            if not self._step():
                self._busy_since = self._busy_since if self._failed else None
                self._wake.wait(None if self._failed else self.backlog.seconds_until_due())

    def _step(self) -> bool:
        """Does the most urgent piece of work, and says whether there was any."""
        if not self._space.has_consent():
            return False
        steps: list[tuple[str, Callable[[], bool]]] = [
            ("writing", self._capture.write_due),
            ("screening", self._screening.screen_live),
            ("reading", partial(self._read_next, fresh=True)),
            ("grouping worktrees", self._worktrees.regroup),
            ("scanning", self._scan_if_wanted),
            ("rereading", self._rereader.step),
            ("screening history", self._screening.share_history),
            ("reading history", partial(self._read_next, fresh=False)),
            ("following a pause", self._follow_pause),
            ("screening history", self._screening.screen_history),
            ("finding outcomes", self._outcomes.step),
        ]
        return any(self._attempt(area, step) for area, step in steps)

    def _attempt(self, area: str, step: Callable[[], bool]) -> bool:
        if area not in self._failed and not self._stopping:
            with self._problems.watching(area), contextlib.suppress(ChildClosedError):
                return step()
            self._failed.add(area)
        return False

    def _follow_pause(self) -> bool:
        self._space.admission.pause.follow(self.unread)
        return False

    def _scan_if_wanted(self) -> bool:
        if not self._scan_wanted:
            return False
        self._scan_wanted = False
        self.backlog.scan(self.roots)
        self._has_scanned = True
        return True

    def _read_next(self, *, fresh: bool) -> bool:
        path = self.backlog.take(fresh=fresh)
        if path is None:
            return False
        try:
            ingest(path, self._space, self.backlog, self.roots)
        except GoodcallError:
            self.backlog.put_back(path)
            raise
        except Exception as error:
            if path not in self._crashed_on:
                self._crashed_on.add(path)
                self.backlog.put_back(path)
                raise
            # The fault is in this file, so it must not stay at the head of the queue. The scans try it again.
            self.backlog.mark_unreadable(path, describe(error))
        return True
