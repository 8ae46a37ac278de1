"""The review's actions. All of a request is checked before any of it is recorded."""

import functools
from collections.abc import Mapping, Sequence
from typing import Literal

from goodcall.errors import StoreError, UsageError
from goodcall.moments.decisions import Drop, Edit, Finish, Keep, Plain, RefusedError
from goodcall.moments.entries import as_stored
from goodcall.moments.judgment import CATEGORIES, Category
from goodcall.moments.lookup import find_moment
from goodcall.moments.moment import Moment
from goodcall.moments.settling import hold_edit, settle
from goodcall.moments.workspace import Workspace
from goodcall.protocol.review import Finished, RepoAnswer
from goodcall.review.editing import edited
from goodcall.review.listing import leaders_of, nearest_category
from goodcall.review.repos import set_rule, without_a_rule
from goodcall.store.jsonl import Record
from goodcall.terminal import one_line


class Actions:
    """One request's decisions. Use it while holding the stores' lock, with the earlier ones settled."""

    def __init__(self, space: Workspace, session: str | None = None) -> None:
        self._space, self._session = space, session
        self._dropped_before = space.decisions.dropped
        self._closed_before: set[str] = set()
        self.kept: dict[str, Moment] = {}
        self.dropped: dict[str, Moment | None] = {}
        self.reworded: set[str] = set()
        self.plain: list[str] = []
        self.rules: dict[str, Literal["anonymize", "skip"]] = {}
        self.finished: Finished | None = None
        self._unnamed_in: str | None = None

    @property
    def sessions(self) -> list[str]:
        """Those of the moments decided so far."""
        moments = (*self.kept.values(), *self.dropped.values())
        return list(dict.fromkeys(moment.turn.session for moment in moments if moment))

    def drop(self, prefix: str) -> None:
        id = self._find(prefix)
        is_repeat = id in self._dropped_before and (
            id not in self._space.stores.main or id in self._space.decisions.dropped_on_purpose
        )
        self.dropped[id] = None if is_repeat else self._open(id)

    def keep(self, prefix: str) -> None:
        moment = self._to_keep(prefix)
        self.kept[moment.id] = moment.kept()

    def promote(self, prefix: str, category: str | None = None) -> None:
        moment = self._to_keep(prefix)
        if moment.state != "candidate":
            raise RefusedError(f"{moment.id[:8]} is confirmed already; only a candidate can be promoted")
        chosen = checked_category(category) if category else nearest_category(self._space, moment)
        if chosen is None or chosen == "other":
            raise UsageError(f"{moment.id[:8]} needs a category").advising("name_the_category", id=moment.id[:8])
        self.kept[moment.id] = moment.kept(chosen)

    def edit(self, prefix: str, fields: Mapping[str, str]) -> None:
        moment = self._to_keep(prefix, only_to_word=bool(fields) and "category" not in fields)
        moment = moment.kept(checked_category(fields.get("category", moment.category_if_kept)))
        if prose := {name: text for name, text in fields.items() if name != "category"}:
            moment = moment.worded(edited(self._space, moment, prose), "user")
            self.reworded.add(moment.id)
        self.kept[moment.id] = moment

    def keep_confirmed(self, shown: Sequence[Moment]) -> None:
        """Keeps the undecided confirmed moments, but none that repeats another: one decision makes one entry."""
        repeats = leaders_of(self._space, shown)
        for moment in self._undecided(shown):
            if moment.state != "candidate" and moment.id not in repeats:
                self.keep(moment.id)

    def keep_best(self, count: int, shown: Sequence[Moment]) -> None:
        """Keeps the best `count` confirmed moments, but no repeat. Those that are kept already count too."""
        moments = self._as_decided(shown)
        repeats = leaders_of(self._space, moments)
        distinct = [moment for moment in moments if moment.state != "candidate" and moment.id not in repeats]
        for moment in sorted(distinct, key=lambda moment: moment.rank)[:count]:
            if moment.is_open:
                self.keep(moment.id)

    def drop_candidates(self, shown: Sequence[Moment]) -> None:
        self.dropped |= {moment.id: moment for moment in self._undecided(shown) if moment.state == "candidate"}

    def answer_for_repo(self, name: str, answer: RepoAnswer, shown: Sequence[Moment]) -> None:
        unruled = without_a_rule(self._space, self._as_decided(shown))
        found = next((known for known in unruled if known.casefold() == name.casefold()), None)
        if found is None:
            raise RefusedError(f"this review has no kept capture from “{one_line(name, 80)}” that lacks a rule")
        if answer == "anonymize" or answer == "skip":
            self.rules[found] = answer
        for moment in unruled[found]:
            if answer == "plain":
                self.keep(moment.id)
                self.plain.append(moment.id)
            elif answer == "skip":
                self.kept.pop(moment.id, None)
                self.dropped[moment.id] = moment

    def finish(self, sessions: list[str], shown: Sequence[Moment], unnamed_in: str | None = None) -> None:
        left, self._unnamed_in = self._as_decided(shown), unnamed_in
        entries = [moment.id for moment in left if moment.is_captured]
        self.finished = Finished(sessions, entries, [moment.id for moment in left if not moment.is_captured])

    def commit(self) -> None:
        """Records the decisions, and then carries them out."""
        space, record = self._space, self._space.decisions.record
        for name, rule in self.rules.items():
            set_rule(space.locations, rule, [name])
        for id in self.reworded & self.kept.keys():
            if wording := self.kept[id].wording:
                hold_edit(space, id, wording)
        if self.reworded:
            record(Edit(sorted(self.reworded)))
        if self.plain:
            record(Plain(self.plain))
        if self.kept:
            record(Keep(list(self.kept), {id: kept.category for id, kept in self.kept.items()}))
        if worded_late := [id for id in self.kept if id in self._closed_before]:
            record(Finish(worded_late, sessions=[]))  # the keep has opened their window
        if self.dropped:
            record(Drop(list(self.dropped)))
        if self.finished and self.finished.discarded:
            record(Drop(self.finished.discarded, undecided=True))
        if self.finished and self.finished.sessions:
            record(Finish(self.finished.entries, self.finished.sessions, self._unnamed_in))
        try:
            settle(space)
        except StoreError as error:
            raise StoreError(f"{str(error).rstrip('.')}. Your decision is noted, and will be carried out.") from None

    def _undecided(self, shown: Sequence[Moment]) -> list[Moment]:
        return [moment for moment in self._as_decided(shown) if moment.is_open]

    def _as_decided(self, shown: Sequence[Moment]) -> list[Moment]:
        return [self.kept.get(moment.id, moment) for moment in shown if moment.id not in self.dropped]

    @functools.cached_property
    def _lines(self) -> dict[str, Record]:
        return self._space.stores.main.entries()

    def _find(self, prefix: str) -> str:
        if self._space.moments.get(prefix):
            return prefix
        return find_moment(self._space, prefix, also=[*self._dropped_before, *self._lines])

    def _to_keep(self, prefix: str, *, only_to_word: bool = False) -> Moment:
        id = self._find(prefix)
        if id in self.dropped:
            raise UsageError(f"{id[:8]} cannot be both dropped and kept")
        if id in self._dropped_before:
            raise RefusedError(f"{id[:8]} was dropped, or left undecided when its session's review was finished")
        moment = self.kept.get(id) or self._open(id, only_to_word=only_to_word)
        if self._space.is_skipped(moment.place):
            raise RefusedError(f"{id[:8]} comes from a skipped repo")
        return moment

    def _open(self, id: str, *, only_to_word: bool = False) -> Moment:
        """The moment, if it is in its review window. A capture that has no words yet can be given them at any time."""
        moment = self._space.moments.get(id)
        advice = "Only `goodcall forget` can remove it now."
        if moment is None:
            raise RefusedError(
                f"{id[:8]} is outside the review window: it is not under review on this machine. {advice}"
            )
        if self._session not in (None, moment.turn.session):
            raise UsageError(f"{id[:8]} belongs to another session, {one_line(moment.turn.session, 8)}")
        line = self._lines.get(id) if id in self._space.stores.main else None
        if moment.phase == "closed" and not (only_to_word and moment.wording is None and line is None):
            day = (self._space.decisions.finished_at(moment.turn.session) or "")[:10]
            raise RefusedError(
                f"{id[:8]} is outside the review window: its session's review was finished on {day}. {advice}"
            )
        if moment.phase == "closed":
            self._closed_before.add(id)
        return as_stored(moment, line)


def checked_category(name: str) -> Category:
    if name not in CATEGORIES:
        raise UsageError(f"“{one_line(name, 40)}” is not a category. They are: {', '.join(CATEGORIES)}")
    return name
