"""Mines that other tools made of the same history: ditto, emulo, or aria-knowledge's own audit."""

import contextlib
import re
from datetime import date, datetime
from pathlib import Path

import msgspec

from goodcall import clock
from goodcall.protocol.audit_report import PriorMine
from goodcall.style.knowledge import Knowledge
from goodcall.style.text_files import modified_at
from goodcall.user_text import read_if_possible

OUR_LOG_MARK = "goodcall run"

# aria leaves its log's shape open, so an entry is any line that opens with a time.
_LOGGED_TIME = re.compile(r"[^\d]{0,24}(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:\.\d{1,6})?(?:Z|[+-]\d\d:\d\d)?)?)")


class _Stats(msgspec.Struct):
    sessions: int | None = None
    last_date: str = ""


def find_prior_mine(knowledge: Knowledge) -> PriorMine | None:
    """The newest one."""
    mines = [*map(_archived_mine, archived_corpora(knowledge)), _logged_audit(knowledge.audit_log)]
    return max(filter(None, mines), key=lambda mine: mine.until, default=None)


def archived_corpora(knowledge: Knowledge) -> list[Path]:
    return sorted(file for file in (knowledge.folder / "references").rglob("you-corpus.txt") if file.is_file())


def _archived_mine(corpus: Path) -> PriorMine:
    until = min(modified_at(corpus), clock.stamp())
    stats = _Stats()
    with contextlib.suppress(ValueError, msgspec.DecodeError):
        stats = msgspec.json.decode(read_if_possible(corpus.with_name("stats.json")), type=_Stats)
        # Copying the archive resets its time, which would pass over sessions that it never saw.
        until = min(until, f"{date.fromisoformat(stats.last_date)}T23:59:59.999Z")
    return PriorMine(str(corpus.parent), until, stats.sessions)


def _logged_audit(log: Path) -> PriorMine | None:
    times = []
    for line in read_if_possible(log).split("\n"):
        if OUR_LOG_MARK not in line and (found := _LOGGED_TIME.match(line)):
            with contextlib.suppress(ValueError, OverflowError):
                times.append(clock.stamp(datetime.fromisoformat(found[1])))
    past = [time for time in times if time <= clock.stamp()]
    return PriorMine(str(log), max(past)) if past else None
