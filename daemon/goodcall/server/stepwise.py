"""Long work that shares the pipeline's thread, and so must never hold it for long."""

from collections.abc import Callable, Iterator


class Stepwise:
    """`pick` names the next job, and `work` does it, yielding between its short pieces."""

    def __init__(self, pick: Callable[[], str | None], work: Callable[[str], Iterator[None]]) -> None:
        self._pick, self._work = pick, work
        self._pieces: Iterator[None] = iter(())

    def step(self) -> bool:
        """Does one piece, and says whether there was any."""
        for _ in self._pieces:
            return True
        job = self._pick()
        self._pieces = self._work(job) if job else iter(())
        return job is not None
