"""The daily budget, the last failure and the list of what was sent. Files under a lock, shared by all processes."""

import contextlib
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal

import msgspec
from filelock import FileLock, Timeout

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.locations import Locations
from goodcall.models.language.failures import UNCHARGED, ModelError
from goodcall.settings import ModelSettings
from goodcall.store.files import append_line, explaining, make_private_folder, read_bytes, rewrite
from goodcall.store.jsonl import Record, encode_line, read_records

_LONGEST_BACKOFF_SECONDS = 3600
_SENT_LOG_BYTES = 2 << 20
_NOTES = {
    "recounted": "model-usage.json was damaged or lost, so today's use was counted again from the list of calls",
    "unknown": "model-usage.json was damaged and the list of calls is not whole, so no call is made until tomorrow",
}

_Count = Annotated[int, msgspec.Meta(ge=0)]


class Failure(msgspec.Struct, frozen=True):
    cause: str
    message: str
    at: str
    retry_at: str
    in_a_row: int
    choice: str  # a failure says nothing about other settings


class Day(msgspec.Struct, kw_only=True):
    v: int = 1
    date: date
    calls: _Count
    tokens: _Count
    failure: Failure | None = None
    recovery: Literal["recounted", "unknown"] | None = None

    @property
    def note(self) -> str | None:
        return _NOTES[self.recovery] if self.recovery else None

    def left(self, model: ModelSettings) -> tuple[int, int]:
        """Calls and tokens."""
        if self.recovery == "unknown":
            return 0, 0
        return max(model.daily_calls - self.calls, 0), max(model.daily_tokens - self.tokens, 0)


class _Listed(msgspec.Struct):
    """What the budget needs of a line in the list. A call has one as it begins, with `ts`, and one as it ends."""

    call: str
    ts: datetime | None = None
    tokens: _Count = 0
    outcome: str | None = None


class Usage:
    def __init__(self, locations: Locations) -> None:
        self._folder = locations.state_dir
        self._file = self._folder / "model-usage.json"
        self._sent = self._folder / "model-sent.jsonl"

    def today(self) -> Day:
        today = clock.now().astimezone().date()
        try:
            day = msgspec.json.decode(read_bytes(self._file), type=Day)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return self._recount(today)
        return day if day.date == today else Day(date=today, calls=0, tokens=0, failure=day.failure)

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
            if day.recovery == "unknown":
                raise ModelError("budget", _NOTES["unknown"])
            if day.calls >= model.daily_calls:
                raise ModelError("budget", f"today's {model.daily_calls} calls are used up (model.daily_calls)")
            if day.tokens + tokens > model.daily_tokens:
                raise ModelError("budget", f"today's {model.daily_tokens:,} tokens are used up (model.daily_tokens)")
            day.calls += 1
            day.tokens += tokens
            self._list(record | {"tokens": tokens})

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

    def _recount(self, today: date) -> Day:
        """Counts today's use from the list of calls. If that may lack some, the day is closed rather than guessed."""
        spent: dict[str, int] = {}
        listed = read_bytes(self._sent)
        # A list that has been cut is whole for today only if it still reaches back to an earlier day.
        is_whole = 0 < len(listed) < _SENT_LOG_BYTES // 4
        for line in listed.splitlines():
            try:
                item = msgspec.json.decode(line, type=_Listed)
            except (msgspec.DecodeError, UnicodeDecodeError):
                is_whole = False
                continue
            if item.ts and item.ts.astimezone().date() < today:
                is_whole = is_whole or not spent
            elif item.outcome in UNCHARGED:
                spent.pop(item.call, None)
            elif item.ts or item.call in spent:
                spent[item.call] = item.tokens
        day = Day(date=today, calls=len(spent), tokens=sum(spent.values()), recovery="recounted" if spent else None)
        # Every call writes the file, so one last written on another day hides none.
        with explaining("read", self._file), contextlib.suppress(FileNotFoundError):
            if datetime.fromtimestamp(self._file.stat().st_mtime, UTC).astimezone().date() == today:
                day.recovery = "recounted" if is_whole else "unknown"
        return day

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
