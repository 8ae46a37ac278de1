"""The screen as its callers see it. The arithmetic happens in `worker`, in a child process."""

import contextlib
import threading
import time
from collections.abc import Callable, Sequence
from typing import Literal, Self

from goodcall.capture.screen.passage import Passage, ScreenRequest, passage_of, settled_without_model
from goodcall.job_mark import is_job_traffic
from goodcall.models.child import Child, ChildClosedError, ChildError
from goodcall.models.encoder_files import encoder_stamp
from goodcall.moments.judgment import Assessment
from goodcall.turn import Turn

_BATCH = 32  # small, so that a live turn never waits long behind a sweep
_RETRY_ENCODER_SECONDS = 3600
_HARMLESS = Passage("please run the tests once more")


class Screen:
    """Thread-safe. Holds a process only while there is work, and for a short while after."""

    def __init__(self, use_encoder: bool = True, *, low_priority: bool = False) -> None:
        self._use_encoder = use_encoder
        self._child = Child("goodcall.capture.screen.worker", list[Assessment], low_priority=low_priority)
        self._broken_stamp: tuple[int, ...] | None = None
        self._broken_until = 0.0
        self._started: threading.Event | None = None  # while `is_ready_for` waits for the process

    @property
    def mode(self) -> Literal["encoder", "lexical"]:
        """The model that the next turn will get. An encoder that failed is tried again when its files change."""
        stamp = encoder_stamp() if self._use_encoder else None
        broken = stamp == self._broken_stamp and time.monotonic() < self._broken_until
        return "lexical" if stamp is None or broken else "encoder"

    def is_ready_for(self, turns: Sequence[Turn], when_ready: Callable[[], None]) -> bool:
        """Whether `assess` can do without waiting for the models to load. If not, they load in the background.

        Only one thread may ask. A failure to load is left for `assess` to meet and report.
        """
        if self._started is None:
            if self._child.pid or all(settled_without_model(passage_of(turn)) for turn in turns):
                return True
            self._started = threading.Event()
            threading.Thread(target=self._start, args=(self._started, when_ready), daemon=True).start()
        if not self._started.is_set():
            return False
        self._started = None
        return True

    def assess(self, turns: Sequence[Turn]) -> list[Assessment]:
        """One assessment for each turn, in order. Raises `ChildError` if not even the lexical model can run.

        A turn that the models fail on, while they work on others, gets the verdict "failed".
        """
        passages = [passage_of(turn) for turn in turns]
        settled = [
            Assessment("none") if is_job_traffic(turn.text) else settled_without_model(passage)
            for turn, passage in zip(turns, passages, strict=True)
        ]
        pending = [passage for passage, verdict in zip(passages, settled, strict=True) if verdict is None]
        batches = (pending[start : start + _BATCH] for start in range(0, len(pending), _BATCH))
        scored = (assessment for batch in batches for assessment in self._score(batch))
        return [verdict or next(scored) for verdict in settled]

    def close(self) -> None:
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self, started: threading.Event, when_ready: Callable[[], None]) -> None:
        try:
            with contextlib.suppress(ChildError):
                self._score([_HARMLESS])
        finally:
            started.set()
            when_ready()

    def _score(self, passages: list[Passage]) -> list[Assessment]:
        if self.mode == "encoder":
            try:
                found = self._isolating(passages, use_encoder=True)
            except ChildClosedError:
                raise
            except ChildError:
                self._broken_stamp = encoder_stamp()
                self._broken_until = time.monotonic() + _RETRY_ENCODER_SECONDS
            else:
                return [
                    self._isolating([passage], use_encoder=False)[0] if each.verdict == "failed" else each
                    for passage, each in zip(passages, found, strict=True)
                ]
        return self._isolating(passages, use_encoder=False)

    def _isolating(self, passages: list[Passage], *, use_encoder: bool) -> list[Assessment]:
        """A passage has failed only if it fails again alone, so that one mishap costs nothing."""
        return self._try(passages, use_encoder) or [
            (self._try([passage], use_encoder) or [Assessment("failed")])[0] for passage in passages
        ]

    def _try(self, passages: list[Passage], use_encoder: bool) -> list[Assessment] | None:
        """Assesses the passages, or returns None if they are at fault. Raises `ChildError` if a harmless one fails."""
        try:
            return self._child.call(ScreenRequest(passages, use_encoder=use_encoder))
        except ChildClosedError:
            raise
        except ChildError:
            self._child.call(ScreenRequest([_HARMLESS], use_encoder=use_encoder))
            return None
