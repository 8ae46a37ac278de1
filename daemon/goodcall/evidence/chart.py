"""Entries counted by category and period, for the chart and its table."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

_MOST_LABELS = 6


@dataclass(frozen=True)
class _Unit:
    name: str
    most: int  # with more periods than this, the next larger unit is used
    number: Callable[[date], int]  # counts up by one a period
    label: Callable[[int], str]


def _day_label(ordinal: int) -> str:
    day = date.fromordinal(ordinal)
    return f"{day.day} {day:%b}"


_UNITS = (
    _Unit("day", 14, date.toordinal, _day_label),
    _Unit("week", 15, lambda day: (day.toordinal() - 1) // 7, lambda week: _day_label(week * 7 + 1)),
    _Unit("month", 24, lambda day: day.year * 12 + day.month - 1, lambda n: f"{date(n // 12, n % 12 + 1, 1):%b %Y}"),
    _Unit("quarter", 24, lambda day: day.year * 4 + (day.month - 1) // 3, lambda n: f"Q{n % 4 + 1} {n // 4}"),
    _Unit("year", date.max.year, lambda day: day.year, str),
)


@dataclass(frozen=True)
class Column:
    label: str
    is_labelled: bool
    counts: Counter[str]


@dataclass(frozen=True)
class Chart:
    unit: str
    columns: list[Column]

    @property
    def peak(self) -> int:
        return max(column.counts.total() for column in self.columns)


def chart_of(calls: Sequence[tuple[date, str]]) -> Chart:
    """Counts at least one call by period and category. Periods without an entry keep their place."""
    first, last = min(calls)[0], max(calls)[0]
    unit = next(unit for unit in _UNITS if unit.number(last) - unit.number(first) < unit.most)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for day, category in calls:
        counts[unit.number(day)][category] += 1
    periods = range(unit.number(first), unit.number(last) + 1)
    step = -(-len(periods) // _MOST_LABELS)
    return Chart(unit.name, [Column(unit.label(n), (n - periods.start) % step == 0, counts[n]) for n in periods])
