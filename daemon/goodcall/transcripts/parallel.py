"""Sharing many files among processes, where there are enough bytes to pay for starting them."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_T = TypeVar("_T")

BYTES_PER_WORKER = 24 << 20
_MOST_WORKERS = 8
_TASKS_PER_WORKER = 16


def map_files(work: Callable[[str], _T], paths: Sequence[str]) -> Iterator[_T]:
    """`work` of each path, in order. Workers end with the iterator, or when they lose their parent."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(cores, _MOST_WORKERS, len(paths), sum(map(_size, paths)) // BYTES_PER_WORKER)
    if workers > 1:
        import multiprocessing

        # A fork needs no second start-up, but macOS's own libraries are not safe across one.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        try:
            pool = context.Pool(workers, initializer=_leave_interrupts_to_the_parent)
        except OSError:  # a sandbox with no semaphores, or no room for processes
            pass
        else:
            with pool:
                yield from pool.imap(work, paths, chunksize=max(len(paths) // (workers * _TASKS_PER_WORKER), 1))
            return
    yield from map(work, paths)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _size(path: str) -> int:
    with contextlib.suppress(OSError):
        return os.path.getsize(path)
    return 0
