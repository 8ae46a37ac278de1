"""When the user has allowed capture on this machine, as the ledger and the tombstone tell it."""

import os
from dataclasses import dataclass

from goodcall.locations import Locations
from goodcall.store.ledger import Ledger

_STILL_OPEN = "9999"


@dataclass(frozen=True)
class Consent:
    since: str | None
    """When it was first given; None if it has not been."""

    gaps: tuple[tuple[str, str], ...]
    """The times from a pause until capture was allowed again."""

    @classmethod
    def from_ledger(cls, ledger: Ledger) -> "Consent":
        since = None
        gaps: list[tuple[str, str]] = []
        for event in ledger.events("consent", "pause", "resume"):
            kind, in_gap = event["kind"], bool(gaps) and gaps[-1][1] == _STILL_OPEN
            if kind == "consent":
                since = since or event["ts"]
            if kind != "pause" and in_gap:
                gaps[-1] = (gaps[-1][0], event["ts"])
            elif kind == "pause" and since and not in_gap:
                gaps.append((event["ts"], _STILL_OPEN))
        return cls(since, tuple(gaps))

    @property
    def paused_since(self) -> str | None:
        return next((start for start, end in self.gaps if end == _STILL_OPEN), None)

    def is_live(self, ts: str) -> bool:
        # To the second, since some hosts record no finer.
        return self.since is not None and ts[:19] >= self.since[:19]

    def was_paused(self, ts: str) -> bool:
        return any(start <= ts < end for start, end in self.gaps)


def is_declined(locations: Locations) -> bool:
    return os.path.lexists(locations.tombstone)


def has_consent(locations: Locations) -> bool:
    return not is_declined(locations) and Consent.from_ledger(Ledger(locations.ledger)).since is not None


def why_not_set_up(locations: Locations) -> str | None:
    if is_declined(locations):
        return f"capture was declined. To allow it, delete {locations.tombstone} and run: goodcall setup"
    return None if has_consent(locations) else "not set up on this machine yet. Run: goodcall setup"
