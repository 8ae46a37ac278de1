"""When the user has allowed capture on this machine, as the ledger and the tombstone tell it."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from goodcall import clock
from goodcall.errors import StoreError
from goodcall.hosts import HOSTS
from goodcall.locations import Locations
from goodcall.store.ledger import Ledger, LedgerEvent

_STILL_OPEN = "9999"
_FIRST_HOSTS = ("claude-code", "codex", "gemini-cli", "antigravity")  # what a consent that names none was given to


class Agreed(LedgerEvent, tag="consent"):
    """Setup's consent. It ends a pause, and a decline."""

    hosts: tuple[str, ...] = _FIRST_HOSTS


class HostsAgreed(LedgerEvent, tag="host_consent"):
    hosts: tuple[str, ...]


class Paused(LedgerEvent, tag="pause"):
    pass


class Resumed(LedgerEvent, tag="resume"):
    pass


class Declined(LedgerEvent, tag="decline"):
    since: str  # when the tombstone arrived


@dataclass(frozen=True)
class Consent:
    since: str | None
    """When it was first given; None if it has not been."""

    gaps: tuple[tuple[str, str], ...]
    """The times from a pause until capture was allowed again."""

    declines: tuple[tuple[str, str], ...]
    """The times from a tombstone's arrival until consent was given afresh."""

    hosts: Mapping[str, str]
    """When each host was agreed to. Its earlier turns are history, and the other hosts are not read."""

    @classmethod
    def from_ledger(cls, ledger: Ledger) -> "Consent":
        since = None
        gaps: list[tuple[str, str]] = []
        declines: list[tuple[str, str]] = []
        hosts: dict[str, str] = {}
        for event in ledger.read(Agreed, HostsAgreed, Paused, Resumed, Declined):
            match event:
                case Agreed(named):
                    since, hosts = since or event.ts, dict.fromkeys(named, event.ts) | hosts
                    gaps, declines = _ended(gaps, event.ts), _ended(declines, event.ts)
                case HostsAgreed(named):
                    hosts = dict.fromkeys(named, event.ts) | hosts
                case Paused() if since and not (gaps and gaps[-1][1] == _STILL_OPEN):
                    gaps.append((event.ts, _STILL_OPEN))
                case Resumed():
                    gaps = _ended(gaps, event.ts)
                case Declined(start):
                    declines.append((start, _STILL_OPEN))
        return cls(since, tuple(gaps), tuple(declines), hosts)

    @property
    def is_withdrawn(self) -> bool:
        return any(end == _STILL_OPEN for _, end in self.declines)

    @property
    def paused_since(self) -> str | None:
        return next((start for start, end in self.gaps if end == _STILL_OPEN), None)

    def is_live(self, ts: str, host: str) -> bool:
        # To the second, since some hosts record no finer.
        return host in self.hosts and _latest(ts, host)[:19] >= self.hosts[host][:19]

    def was_withheld(self, ts: str, host: str | None = None) -> bool:
        latest = _latest(ts, host)
        return any(start <= latest and _precedes(ts, end) for start, end in (*self.gaps, *self.declines))

    def was_withheld_during(self, since: str, until: str) -> bool:
        return any(start <= until and _precedes(since, end) for start, end in (*self.gaps, *self.declines))


def _ended(periods: list[tuple[str, str]], at: str) -> list[tuple[str, str]]:
    return [(start, at if end == _STILL_OPEN else end) for start, end in periods]


def _precedes(ts: str, end: str) -> bool:
    return end == _STILL_OPEN or clock.came_before(ts, end)


def _latest(ts: str, host: str | None) -> str:
    """The latest that a turn may have been typed, where its host gave only the minute."""
    is_coarse = ts.endswith(":00.000Z") and host in HOSTS and HOSTS[host].coarse_times
    return f"{ts[:17]}59.999Z" if is_coarse else ts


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
        ledger.append(Declined(clock.stamp(min(arrived, clock.now()))))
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
