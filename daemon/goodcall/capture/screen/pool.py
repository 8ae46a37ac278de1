"""Screening much history on every core, at low priority, while the caller does other work."""

import os
import queue
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from goodcall.capture.screen.screen import Screen
from goodcall.moments.judgment import Assessment
from goodcall.turn import Turn

_BATCH = 16
_MOST_PROCESSES = 4  # each holds some 140 MiB
_BATCHES_AHEAD = 3  # for each process, so that none runs dry while the caller reads a file
_FEWEST_TO_START = 3 * _BATCH  # fewer are screened before a new process has loaded its model


class ScreenPool:
    """For one calling thread. `on_done` is called, from another, whenever a batch is ready."""

    def __init__(self, use_encoder: bool, on_done: Callable[[], None]) -> None:
        size = min(_usable_cores(), _MOST_PROCESSES)
        self._screens = [Screen(use_encoder, low_priority=True) for _ in range(size)]
        self._free: queue.LifoQueue[Screen] = queue.LifoQueue()
        for screen in self._screens:
            self._free.put(screen)
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="screen")
        self._batches: deque[tuple[Sequence[Turn], Future[list[Assessment]]]] = deque()
        self._on_done = on_done

    @property
    def busy_ids(self) -> set[str]:
        """The turns that have been submitted and not taken."""
        return {turn.id for turns, _ in self._batches for turn in turns}

    @property
    def room(self) -> int:
        """How many more turns it would accept now."""
        return _BATCH * (_BATCHES_AHEAD * len(self._screens) - len(self._batches))

    def submit(self, turns: Sequence[Turn]) -> None:
        """Starts on the turns, unless it is idle and they are too few."""
        if self._batches or len(turns) >= _FEWEST_TO_START:
            for start in range(0, len(turns), _BATCH):
                batch = turns[start : start + _BATCH]
                future = self._threads.submit(self._assess, batch)
                future.add_done_callback(lambda _: self._on_done())
                self._batches.append((batch, future))

    def take(self) -> list[tuple[Turn, Assessment]]:
        """The results of the oldest batch, if it is ready. Raises what `Screen.assess` raised."""
        if not (self._batches and self._batches[0][1].done()):
            return []
        turns, future = self._batches.popleft()
        return list(zip(turns, future.result(), strict=True))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for screen in self._screens:
            screen.close()

    def _assess(self, turns: Sequence[Turn]) -> list[Assessment]:
        screen = self._free.get()
        try:
            return screen.assess(turns)
        finally:
            self._free.put(screen)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
