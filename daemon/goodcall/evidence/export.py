"""Entries as a document: Markdown, JSON or one self-contained HTML page."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import msgspec

from goodcall import clock
from goodcall.evidence.chart import chart_of
from goodcall.evidence.labels import CATEGORY_LABELS, date_span, long_date, project_name
from goodcall.markup import templates
from goodcall.protocol.evidence import Entry
from goodcall.terminal import counted

EXPORT_VERSION = 1
_TEMPLATES = {"markdown": "export.md", "html": "export.html"}
_QUOTE_CHARACTERS = 900
_AGENT_CHARACTERS = 320


@dataclass(frozen=True)
class _Call:
    day: date
    category: str  # always one that has a label, so it is safe as a CSS class
    entry: Entry


@dataclass(frozen=True)
class _Group:
    title: str
    calls: list[_Call]

    @property
    def span(self) -> str:
        return _span(self.calls)

    @property
    def counts(self) -> Counter[str]:
        return Counter(call.category for call in self.calls)


def render(entries: Sequence[Entry], format: str, *, private: bool) -> str:
    """Returns the document. `entries` are as the socket's `export` method sends them, newest first."""
    if format == "json":
        document = {"v": EXPORT_VERSION, "exported": clock.now().date().isoformat(), "private": private}
        return json.dumps(document | {"entries": msgspec.to_builtins(entries)}, indent=2) + "\n"
    calls = [_Call(it.date, it.category if it.category in CATEGORY_LABELS else "other", it) for it in entries]
    counts = Counter(call.category for call in calls)
    environment = templates(__package__)
    environment.filters |= {"counted": counted, "quote": _quote, "ending": _ending}
    return environment.get_template(_TEMPLATES[format]).render(
        private=private,
        total=len(calls),
        span=_span(calls) if calls else "",
        counts=counts,
        categories={category: label for category, label in CATEGORY_LABELS.items() if counts[category]},
        chart=chart_of([(call.day, call.category) for call in calls]) if calls else None,
        groups=_by_project(calls) if private else _grouped(calls, lambda call: f"{call.day:%B %Y}"),
        exported=long_date(clock.now().date()),
        long_date=long_date,
    )


def _by_project(calls: list[_Call]) -> list[_Group]:
    """The busiest project first, and the entries that have none last."""
    named = _grouped(calls, lambda call: project_name(call.entry) or "")
    named.sort(key=lambda group: (not group.title, -len(group.calls)))
    return [_Group(group.title or "Unknown project", group.calls) for group in named]


def _grouped(calls: list[_Call], title: Callable[[_Call], str]) -> list[_Group]:
    groups = defaultdict(list)
    for call in calls:
        groups[title(call)].append(call)
    return [_Group(*group) for group in groups.items()]


def _span(calls: list[_Call]) -> str:
    return date_span([call.day for call in calls])


def _quote(text: str) -> str:
    return text if len(text) <= _QUOTE_CHARACTERS else text[:_QUOTE_CHARACTERS].rsplit(" ", 1)[0] + " […]"


def _ending(text: str) -> str:
    """The last of the agent's words are those that the user answered."""
    return text if len(text) <= _AGENT_CHARACTERS else "[…] " + text[-_AGENT_CHARACTERS:].split(" ", 1)[-1]
