"""The calls that a brief may tell of, best first."""

import datetime
import heapq
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import msgspec

from goodcall.evidence.catalog import Catalog
from goodcall.evidence.labels import project_name
from goodcall.evidence.lines import place_of_line
from goodcall.evidence.unstored import suggestions
from goodcall.moments.judgment import Wording
from goodcall.moments.topics import topic_of
from goodcall.moments.workspace import Workspace
from goodcall.outcome import Outcome
from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.privacy.places import Place
from goodcall.protocol.evidence import Entry, Query
from goodcall.transcripts.records import Damage

_RICH_TOPIC = 20  # word stems; past that, a longer entry is no better
_UNKNOWN_SCORE = 0.5  # of an entry whose turn has left the index


@dataclass(frozen=True, kw_only=True)
class PrivateDetail:
    """What only a private brief has."""

    title: str
    words: str
    agent_words: str
    outcome: Outcome | None
    reviewed: bool
    score: float
    host: str
    place: Place


@dataclass(frozen=True, kw_only=True)
class Call:
    id: str
    episode: str
    date: datetime.date
    category: str
    wording: Wording | None
    anonymized: bool = True
    project: str | None = None
    context: PrivateDetail | None = None

    @property
    def worth(self) -> float:
        """Prefers what was confirmed, says much, was kept by the user, and led to something."""
        said = f"{self.wording.summary} {self.wording.why_it_was_good}" if self.wording else ""
        worth = (self.category != "other") + 0.5 * min(len(topic_of(said)) / _RICH_TOPIC, 1)
        if context := self.context:
            landed = context.outcome and (context.outcome.commits or context.outcome.pull_requests)
            worth += context.score + 0.5 * context.reviewed + 0.3 * bool(landed)
        return worth


@dataclass
class BestCalls:
    calls: list[Call] = field(default_factory=list)  # the best of each episode, best first
    total: int = 0
    unseen: int = 0  # refused by `may_show`
    unshareable: int = 0
    damage: list[Damage] = field(default_factory=list)


def best_calls(
    space: Workspace, query: Query, *, private: bool, most: int, may_show: Callable[[Call], bool]
) -> BestCalls:
    """Unless `private`, only the main store is read, and each entry meets the gates as they stand today."""
    selection, never_mention = BestCalls(), tuple(space.config.current().never_mention)
    with Catalog(space, query, private=private) as catalog:

        def shown() -> Iterator[Call]:
            stored = set(catalog.ids)
            waiting = (entry for entry in suggestions(space, query) if entry.id not in stored) if private else ()
            for call in filter(None, (_from_entry(it, space) for it in itertools.chain(catalog.entries(), waiting))):
                selection.total += 1
                if may_show(call):
                    yield call
                else:
                    selection.unseen += 1

        # With room for those that repeat an episode, or are refused.
        ranked = heapq.nlargest(10 * most, shown(), key=lambda call: (call.worth, call.date, call.id))
        selection.unshareable, selection.damage = catalog.withheld, catalog.damage
    told: set[str] = set()
    for call in ranked:
        if len(selection.calls) == most or call.episode in told:
            continue
        if private or (call := _gated(call, never_mention)).wording:
            selection.calls.append(call)
            told.add(call.episode)
        else:
            selection.unshareable += 1
    return selection


def _gated(call: Call, never_mention: tuple[str, ...]) -> Call:
    """Drops the fields that may not be shared: a line may have been edited by hand, or come from elsewhere."""
    gate = LeakContext(call.anonymized, never_mention=never_mention, repo=call.project)
    fields = msgspec.structs.asdict(call.wording) if call.wording else {}
    kept = {name: text for name, text in fields.items() if text and not find_leak(text, gate)}
    is_whole = "summary" in kept and "why_it_was_good" in kept
    return replace(call, wording=Wording(**kept) if is_whole else None)


def _from_entry(entry: Entry, space: Workspace) -> Call | None:
    context = None
    if private := entry.private:
        moment = space.moments.get(entry.id)
        if moment and moment.phase == "rejected":
            return None
        context = PrivateDetail(
            title=private.title,
            words=private.own_words,
            agent_words=private.agent_verbatim or "",
            outcome=private.outcome or None,
            reviewed=not (moment and moment.is_open),
            score=moment.score if moment else _UNKNOWN_SCORE,
            host=private.session.host,
            place=place_of_line(private.cwd, private.project, private.repo),
        )
    return Call(
        id=entry.id,
        episode=entry.episode or entry.summary or entry.id,
        date=entry.date,
        category=entry.category,
        wording=msgspec.convert(entry, Wording, from_attributes=True) if entry.summary else None,
        anonymized=entry.anonymized is not False,
        project=project_name(entry),
        context=context,
    )
