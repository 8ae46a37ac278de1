"""Wall-clock time, in the one form that we store: ISO 8601 in UTC, which sorts as text."""

from datetime import UTC, datetime, timedelta


def now() -> datetime:
    return datetime.now(UTC)


def stamp(moment: datetime | None = None) -> str:
    """2026-03-01T09:30:00.000Z, for `moment` or for now."""
    return (moment or now()).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def ago(*, days: float = 0, minutes: float = 0) -> str:
    return stamp(now() - timedelta(days=days, minutes=minutes))


def seconds_since(then: str) -> float:
    return (now() - datetime.fromisoformat(then)).total_seconds()


def came_before(ts: str, noted: str) -> bool:
    """Whether a turn stamped `ts` was typed before a time that we noted, such as the end of a pause.

    If that time is still to come, the clock has been put back since, and what is typed these days comes after it.
    """
    if ts >= noted:
        return False
    just_ahead = ago(minutes=-1)
    return not (noted > just_ahead and ago(days=1) <= ts <= just_ahead)
