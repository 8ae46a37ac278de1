"""Turning one line's bytes into a record, and saying what is wrong when that fails."""

import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

Json = dict[str, Any]

BOM = b"\xef\xbb\xbf"
PADDING = b"\0 \t\r\n"
DECODE_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_MOST_TRIES = 50

# The first two branches step over escaped backslashes and whole pairs, so that the third sees only lone halves.
_SURROGATES = rb"(?i)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}"
_FIRST_MILLISECOND = 126_230_400_000  # of the year 1974
_LAST_MILLISECOND = 253_402_300_800_000  # of the year 9999


class Damage(msgspec.Struct, frozen=True):
    file: str
    line: int
    reason: str  # never quotes the line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.reason}"


class ShapeError(Exception):
    """A record of a known type lacks something that it should have. The message never quotes it."""


def mended(line: bytes) -> bytes:
    """`line` without what a strict parser refuses but does no harm: a BOM, padding, and halves of emoji."""
    line = line.strip(PADDING).removeprefix(BOM)
    return re.sub(_SURROGATES, lambda found: found[1] or rb"\ufffd", line) if b"\\u" in line else line


def parse(data: bytes | memoryview | msgspec.Raw | str) -> Any:
    """Any JSON value, or None if `data` is not one."""
    try:
        return msgspec.json.decode(data)
    except DECODE_ERRORS:
        try:
            return msgspec.json.decode(mended(data.encode() if isinstance(data, str) else bytes(data)))
        except DECODE_ERRORS:
            return None


def whole_records(line: bytes) -> list[tuple[int, int]]:
    """Where whole records lie in a line that two writes share: those at its start, and those that run to its end."""
    text = line.decode("latin-1").rstrip("\0 \t\r")  # a character for each byte, so that offsets hold
    found: list[tuple[int, int]] = []
    run: list[tuple[int, int]] = []  # records with nothing between them
    position = failures = 0
    while failures < _MOST_TRIES and (start := text.find('{"', position)) >= 0:
        try:
            end = json.JSONDecoder().raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            position, failures, run = start + 1, failures + 1, []
            continue
        if not failures:
            found.append((start, end))
        else:  # inside a torn record, an object that parses may be only a part of it
            run = [*run, (start, end)] if run and not text[run[-1][1] : start].strip("\0 \t\r") else [(start, end)]
        position = end
    return found + (run if position == len(text) else [])


def reason_for(error: Exception) -> str:
    if isinstance(error, ShapeError):
        return f"a known record in an unknown shape ({error})"
    if isinstance(error, msgspec.ValidationError):
        # Only our own field names can follow this marker; the rest of the message may quote a value.
        _, marker, field = str(error).rpartition(" - at `$.")
        return "a known record in an unknown shape" + (f" (at {field.rstrip('`')})" if marker else "")
    if isinstance(error, RecursionError):
        return "JSON nested too deeply"
    return "not valid UTF-8" if isinstance(error, UnicodeDecodeError) else "not valid JSON"


def utc_time(stamp: str | None) -> str:
    """`stamp` in the form of `Turn.ts`."""
    try:
        moment = datetime.fromisoformat(stamp or "")
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise ShapeError("no valid time") from None
    return moment.replace(tzinfo=None).isoformat(timespec="milliseconds") + "Z"


def time_from_milliseconds(stamp: object) -> str:
    """Milliseconds since 1970, in the form of `Turn.ts`. A number that would then lie before 1974 is in seconds."""
    if not isinstance(stamp, int | float) or not 0 < stamp < _LAST_MILLISECOND:
        raise ShapeError("no valid time")
    milliseconds = int(stamp * 1000 if stamp < _FIRST_MILLISECOND else stamp)
    return utc_time((datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)).isoformat())


def as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def dicts_in(value: object) -> list[Json]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def text_of(content: object) -> str:
    """The text of a message's content, which hosts give as a string or as a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (as_text(part.get("text")) for part in dicts_in(content))))
