"""Finding entries. Only ids and offsets are held in memory, so a store of any size can be listed."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from typing import Self

import msgspec

from goodcall.errors import GoodcallError
from goodcall.evidence.lines import MainLine, SidecarLine, StoreReader, place_of_line
from goodcall.evidence.sharing import shareable
from goodcall.moments.episodes import Episodes
from goodcall.moments.forgotten import is_in_repo
from goodcall.moments.workspace import Workspace
from goodcall.protocol.evidence import Entry, PrivateContext, Query
from goodcall.transcripts.records import Damage


class _Listing(msgspec.Struct, gc=False):
    """What is kept of one store's line."""

    offset: int
    rev: int
    when: str
    category: str
    in_repo: bool
    words_found: int  # a bit for each word of the query


class Catalog:
    """The entries that meet a query, newest first. Unless `private`, the sidecar is not even opened."""

    def __init__(self, space: Workspace, query: Query, *, private: bool) -> None:
        self._space, self._query, self._private = space, query, private
        self._words = list(map(folded, query.words))
        self._is_in_repo = functools.cache(functools.partial(_is_in_wanted_repo, query.repo))
        self._screened: Callable[[MainLine], MainLine | None] = lambda line: line
        if not private:
            self._screened = functools.partial(shareable, settings=space.config.current())
        self._dropped = space.decisions.dropped_on_purpose
        self._episodes = Episodes(space)
        self.hidden: set[str] = set()  # dropped or forgotten here, and brought back by a merge
        self.withheld = 0  # meet the query, but today's rules do not let them be shared

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as files:
            with self._space.stores.locked():  # so that no line is half written
                self._main = StoreReader(self._space.locations.store, MainLine)
                files.callback(self._main.close)
                self._sidecar = StoreReader(self._space.locations.sidecar, SidecarLine) if self._private else None
                if self._sidecar:
                    files.callback(self._sidecar.close)
            self._worded = self._list(self._main.scan())
            self._captured = self._list(self._sidecar.scan()) if self._sidecar else {}
            self._files = files.pop_all()
        self.ids = sorted(
            filter(self._meets_query, self._worded.keys() | self._captured.keys()), key=self._time, reverse=True
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    @property
    def damage(self) -> list[Damage]:
        return [*self._main.damage, *(self._sidecar.damage if self._sidecar else ())]

    def entries(self, limit: int | None = None) -> Iterator[Entry]:
        return filter(None, map(self.get, self.ids[:limit]))

    def located(self, id: str) -> Entry:
        """Returns a listed entry, with where its transcript is now."""
        entry = self.get(id)
        if entry is None:
            raise GoodcallError("that entry's line has changed while it was read. Try again")
        if private := entry.private:
            # The index follows a transcript that its host has moved; the sidecar does not.
            indexed = self._space.turns.get(entry.id)
            if indexed and not os.path.exists(private.session.file):
                private.session.file = indexed.turn.file
            private.transcript_gone = not os.path.exists(private.session.file)
        return entry

    def _list(self, lines: Iterator[tuple[int, MainLine | SidecarLine]]) -> dict[str, _Listing]:
        listed: dict[str, _Listing] = {}
        for offset, line in lines:
            if line.id in self._dropped or line.id in self._space.forgotten.ids:
                self.hidden.add(line.id)
            elif line.id not in listed or line.rev >= listed[line.id].rev:
                listed[line.id] = self._listing(offset, line)
        return listed

    def _listing(self, offset: int, line: MainLine | SidecarLine) -> _Listing:
        if isinstance(line, MainLine):
            when, in_repo = line.date.isoformat(), self._is_in_repo(None if line.anonymized else line.repo, None, None)
        else:
            when, in_repo = line.ts.isoformat(), self._is_in_repo(line.repo, line.cwd, line.project)
            # The index may since have learnt which repository a deleted worktree belonged to.
            if not (in_repo or line.repo) and (indexed := self._space.turns.get(line.id)):
                in_repo = self._is_in_repo(indexed.place.repo, line.cwd, indexed.place.project)
        found = 0
        if self._words:
            text = folded(" ".join(filter(None, line.texts)))
            found = sum(1 << place for place, word in enumerate(self._words) if word in text)
        return _Listing(offset, line.rev, when, line.category, in_repo, found)

    def _meets_query(self, id: str) -> bool:
        query = self._query
        listings = [listing for listing in (self._worded.get(id), self._captured.get(id)) if listing]
        first, last = listings[0], listings[-1]
        return (
            (query.since is None or first.when[:10] >= query.since.isoformat())
            and (query.until is None or first.when[:10] <= query.until.isoformat())
            and (not query.categories or first.category in query.categories)
            and (first.in_repo or last.in_repo)
            and (first.words_found | last.words_found).bit_count() == len(self._words)
        )

    def _time(self, id: str) -> tuple[str, int]:
        listing = self._captured.get(id) or self._worded[id]
        return listing.when, listing.offset

    def get(self, id: str) -> Entry | None:
        """Returns the entry with this whole id, whether or not it meets the query."""
        main = self._main.at(self._worded[id].offset) if id in self._worded else None
        capture = self._sidecar.at(self._captured[id].offset) if self._sidecar and id in self._captured else None
        if main and not (main := self._screened(main)):
            self.withheld += 1
        if main:
            entry = msgspec.convert(main, Entry, from_attributes=True)
        elif capture:
            entry = Entry(v=capture.v, id=id, date=capture.date, category=capture.category, summary=None)
        else:
            return None
        if self._private:
            entry.private = msgspec.convert(capture, PrivateContext, from_attributes=True) if capture else None
            entry.episode = self._episodes.of(id, capture.session.id) if capture else id
        if entry.private and (indexed := self._space.turns.get(id)):
            entry.private.outcome = indexed.turn.outcome or msgspec.UNSET
            if not entry.private.repo:
                entry.private.repo, entry.private.project = indexed.place.repo, indexed.place.project
        return entry


def folded(text: str) -> str:
    """The text as a query's words are looked for in it."""
    return " ".join(text.casefold().split())


def _is_in_wanted_repo(wanted: str | None, repo: str | None, cwd: str | None, project: str | None) -> bool:
    return wanted is None or is_in_repo(wanted, place_of_line(cwd, project, repo))
