"""The turns and suggestions that are in neither store, treated as entries."""

import datetime
import os
from collections.abc import Iterator

import msgspec

from goodcall.evidence.catalog import folded
from goodcall.evidence.lines import wording_text
from goodcall.moments.episodes import Episodes
from goodcall.moments.forgotten import is_in_repo
from goodcall.moments.moment import Moment
from goodcall.moments.titles import title_of
from goodcall.moments.workspace import Workspace
from goodcall.protocol.evidence import Entry, PrivateContext, Query, TranscriptLine
from goodcall.store.stores import STORE_VERSION
from goodcall.store.turn_index import IndexedTurn


def count_queued(space: Workspace, query: Query) -> int:
    """Counts the suggestions and candidates that meet the query."""
    waiting = space.moments.unfinished_between(str(query.since or ""), f"{query.until or '9999'}~", "")
    return sum(_meets(moment, query) for moment in waiting if not moment.is_captured)


def suggestions(space: Workspace, query: Query) -> Iterator[Entry]:
    """Yields the confirmed moments that wait for review and meet the query."""
    episodes = Episodes(space)
    for moment in space.moments.suggested():
        if _meets(moment, query) and (item := space.turns.get(moment.id)):
            yield _as_entry(item, moment, episodes)


def turn_as_entry(space: Workspace, id: str) -> Entry | None:
    """Returns an indexed turn that is in neither store, in an entry's shape."""
    if not (item := space.turns.get(id)):
        return None
    moment = next((each for each in space.moments.unfinished(item.turn.session) if each.id == id), None)
    return _as_entry(item, moment, Episodes(space))


def _meets(moment: Moment, query: Query) -> bool:
    """Says whether the moment's entry would meet the query."""
    turn, wording = moment.turn, wording_text(moment.model_title, moment.wording)
    text = folded(" ".join(filter(None, (turn.text, turn.agent.words, wording, moment.place.repo, turn.branch))))
    return (
        str(query.since or "") <= turn.date <= str(query.until or "9999")
        and (not query.categories or moment.category_if_kept in query.categories)
        and (query.repo is None or is_in_repo(query.repo, moment.place))
        and all(folded(word) in text for word in query.words)
    )


def _as_entry(item: IndexedTurn, moment: Moment | None, episodes: Episodes) -> Entry:
    turn, place = item.turn, item.place
    ts = datetime.datetime.fromisoformat(turn.ts)
    return Entry(
        v=STORE_VERSION,
        id=turn.id,
        date=ts.date(),
        category=moment.category_if_kept if moment else "",
        **msgspec.to_builtins(moment.wording) if moment and moment.wording else {"summary": None},
        episode=episodes.of(turn.id, turn.session) if moment else None,
        standing="suggested" if moment else "turn",
        private=PrivateContext(
            ts=ts,
            session=TranscriptLine(turn.session, turn.host, turn.file, turn.line),
            cwd=turn.cwd,
            branch=turn.branch,
            repo=place.repo,
            project=place.project,
            user_verbatim=turn.text,
            agent_verbatim=turn.agent.words or None,
            agent_actions=turn.agent.actions,
            source="live" if item.live else "swept",
            own_words=turn.own_words,
            title=moment.title if moment else title_of(turn),
            outcome=turn.outcome or msgspec.UNSET,
            transcript_gone=not os.path.exists(turn.file),
        ),
    )
