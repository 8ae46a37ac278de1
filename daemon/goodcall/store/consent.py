"""When the user has allowed capture on this machine, as the ledger and the tombstone tell it."""

import contextlib
import os
from dataclasses import dataclass
from datetime import UTC, datetime

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.locations import Locations
from goodcall.store.ledger import Ledger

_STILL_OPEN = "9999"


@dataclass(frozen=True)
class Consent:
    since: str | None
    """When it was first given; None if it has not been."""

    gaps: tuple[tuple[str, str], ...]
    """The times from a pause until capture was allowed again."""

    declines: tuple[tuple[str, str], ...]
    """The times from a tombstone's arrival until consent was given afresh."""

    @classmethod
    def from_ledger(cls, ledger: Ledger) -> "Consent":
        since = None
        gaps: list[tuple[str, str]] = []
        declines: list[tuple[str, str]] = []
        for event in ledger.events("consent", "pause", "resume", "decline"):
            kind, in_gap = event["kind"], bool(gaps) and gaps[-1][1] == _STILL_OPEN
            if kind == "consent":
                since = since or event["ts"]
                declines = [(start, event["ts"] if end == _STILL_OPEN else end) for start, end in declines]
            if kind == "decline":
                declines.append((event["since"], _STILL_OPEN))
            elif kind != "pause" and in_gap:
                gaps[-1] = (gaps[-1][0], event["ts"])
            elif kind == "pause" and since and not in_gap:
                gaps.append((event["ts"], _STILL_OPEN))
        return cls(since, tuple(gaps), tuple(declines))

    @property
    def is_withdrawn(self) -> bool:
        return any(end == _STILL_OPEN for _, end in self.declines)

    @property
    def paused_since(self) -> str | None:
        return next((start for start, end in self.gaps if end == _STILL_OPEN), None)

    def is_live(self, ts: str) -> bool:
        # To the second, since some hosts record no finer.
        return self.since is not None and ts[:19] >= self.since[:19]

    def was_withheld(self, ts: str) -> bool:
        return any(start <= ts < end for start, end in (*self.gaps, *self.declines))


def is_declined(locations: Locations) -> bool:
    return os.path.lexists(locations.tombstone)


def has_consent(locations: Locations, ledger: Ledger | None = None) -> bool:
    """A tombstone found on a machine that had agreed goes in the ledger, so that deleting it undoes nothing."""
    ledger = ledger or Ledger(locations.ledger)
    consent = Consent.from_ledger(ledger)
    if consent.since is None or consent.is_withdrawn:
        return False
    try:
        # Not its mtime, which a sync or a restore carries over from elsewhere.
        arrived = datetime.fromtimestamp(os.lstat(locations.tombstone).st_ctime, UTC)
    except OSError:
        return True
    with contextlib.suppress(StoreError):  # a full disk must not keep capture going; the next look tries again
        ledger.record("decline", since=clock.stamp(min(arrived, clock.now())))
    return False


def why_not_set_up(locations: Locations) -> str | None:
    ledger = Ledger(locations.ledger)
    if has_consent(locations, ledger):
        return None
    if is_declined(locations):
        return f"capture was declined. To allow it, delete {locations.tombstone} and run: goodcall setup"
    if Consent.from_ledger(ledger).is_withdrawn:
        return "capture was declined, and has not been agreed to since. To allow it, run: goodcall setup"
    return "not set up on this machine yet. Run: goodcall setup"
