"""The daily budget, the last failure and the list of what was sent. Files under a lock, shared by all processes."""

import contextlib
from collections.abc import Iterator
from datetime import timedelta

import msgspec
from filelock import FileLock, Timeout

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.locations import Locations
from goodcall.models.language.failures import ModelError
from goodcall.settings import ModelSettings
from goodcall.store.files import append_line, explaining, make_private_folder, read_bytes, rewrite
from goodcall.store.jsonl import Record, encode_line, read_records

_LONGEST_BACKOFF_SECONDS = 3600
_SENT_LOG_BYTES = 2 << 20


class Failure(msgspec.Struct, frozen=True):
    cause: str
    message: str
    at: str
    retry_at: str
    in_a_row: int
    choice: str  # a failure says nothing about other settings


class Day(msgspec.Struct, kw_only=True):
    v: int = 1
    date: str = ""
    calls: int = 0
    tokens: int = 0
    failure: Failure | None = None


class Usage:
    def __init__(self, locations: Locations) -> None:
        self._folder = locations.state_dir
        self._file = self._folder / "model-usage.json"
        self._sent = self._folder / "model-sent.jsonl"

    def today(self) -> Day:
        date = clock.now().astimezone().date().isoformat()
        try:
            day = msgspec.json.decode(read_bytes(self._file), type=Day)
        except msgspec.DecodeError:
            day = Day()
        return day if day.date == date else Day(date=date, failure=day.failure)

    def budget(self, model: ModelSettings) -> dict[str, int]:
        day = self.today()
        used = {"calls": day.calls, "tokens": day.tokens}
        return used | {"daily_calls": model.daily_calls, "daily_tokens": model.daily_tokens}

    def failure(self, model: ModelSettings) -> Failure | None:
        failure = self.today().failure
        return failure if failure and failure.choice == model.model_dump_json() else None

    def begin_call(self, model: ModelSettings, tokens: int, record: Record) -> None:
        """Charges and lists the call before it is made, so that a crash cannot hide one."""
        with self._changing() as day:
            if day.calls >= model.daily_calls:
                raise ModelError("budget", f"today's {model.daily_calls} calls are used up (model.daily_calls)")
            if day.tokens + tokens > model.daily_tokens:
                raise ModelError("budget", f"today's {model.daily_tokens:,} tokens are used up (model.daily_tokens)")
            day.calls += 1
            day.tokens += tokens
            self._list(record)

    def end_call(self, model: ModelSettings, call: str, charged: int, used: int, error: ModelError | None) -> None:
        with self._changing() as day:
            if error and error.cost_nothing:
                day.calls, used = max(day.calls - 1, 0), 0
            day.tokens = max(day.tokens + used - charged, 0)
            if error is None or error.cause != "cancelled":
                day.failure = self._next_failure(model, error) if error else None
            self._list({"call": call, "outcome": error.cause if error else "answered", "tokens": used})

    def sent(self) -> list[Record]:
        """One record a call, oldest first. None holds any of the text."""
        calls: dict[str, Record] = {}
        for _, record in read_records(self._sent):
            if record:
                calls.setdefault(str(record.get("call")), {"outcome": "unfinished"}).update(record)
        return [call for call in calls.values() if "ts" in call]

    def _next_failure(self, model: ModelSettings, error: ModelError) -> Failure:
        in_a_row = last.in_a_row + 1 if (last := self.failure(model)) else 1
        wait = max(model.retry_seconds * 2 ** min(in_a_row - 1, 20), error.retry_after or 0)
        retry_at = clock.stamp(clock.now() + timedelta(seconds=min(wait, _LONGEST_BACKOFF_SECONDS)))
        return Failure(error.cause, str(error), clock.stamp(), retry_at, in_a_row, model.model_dump_json())

    def _list(self, record: Record) -> None:
        append_line(self._sent, encode_line({"v": 1} | record))
        if self._sent.stat().st_size > _SENT_LOG_BYTES:
            rewrite(self._sent, lambda old: old[len(old) // 2 :].partition(b"\n")[2])

    @contextlib.contextmanager
    def _changing(self) -> Iterator[Day]:
        make_private_folder(self._folder)
        lock = self._folder / "model.lock"
        with explaining("lock", lock):
            try:
                with FileLock(lock, timeout=20, mode=0o600):
                    day = self.today()
                    yield day
                    rewrite(self._file, lambda _: msgspec.json.encode(day))
            except Timeout:
                raise StoreError(f"another process keeps {lock} locked") from None
