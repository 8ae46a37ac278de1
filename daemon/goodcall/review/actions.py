"""The review's actions. All of a request is checked before any of it is recorded."""

import dataclasses
import functools
from collections.abc import Mapping, Sequence
from typing import Literal

from goodcall.errors import StoreError, UsageError
from goodcall.moments.decisions import RefusedError, dropped_ids, dropped_on_purpose, finished_at
from goodcall.moments.entries import as_stored
from goodcall.moments.judgment import CATEGORIES, Category
from goodcall.moments.lookup import find_id
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.protocol.review import Finished, RepoAnswer
from goodcall.review.editing import edited
from goodcall.review.listing import leaders_of, nearest_category
from goodcall.review.repos import set_rule, without_a_rule
from goodcall.review.settling import settle
from goodcall.store.jsonl import Record
from goodcall.terminal import one_line


class Batch:
    """One request's decisions. Use it while holding the stores' lock, with the earlier ones settled."""

    def __init__(self, space: Workspace, session: str | None = None) -> None:
        self._space, self._session = space, session
        self._dropped_before = dropped_ids(space.ledger)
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
            id not in self._space.stores.main or id in dropped_on_purpose(self._space.ledger)
        )
        self.dropped[id] = None if is_repeat else self._open(id)

    def keep(self, prefix: str) -> None:
        moment = self._to_keep(prefix)
        self.kept[moment.id] = moment.filed_under(moment.category_if_kept)

    def promote(self, prefix: str, category: str | None = None) -> None:
        moment = self._to_keep(prefix)
        if moment.state != "candidate":
            raise RefusedError(f"{moment.id[:8]} is confirmed already; only a candidate can be promoted")
        chosen = checked_category(category) if category else nearest_category(self._space, moment)
        if chosen is None or chosen == "other":
            raise UsageError(f"say what {moment.id[:8]} is, such as: --edit {moment.id[:8]} category=bug-catch")
        self.kept[moment.id] = moment.filed_under(chosen)

    def edit(self, prefix: str, fields: Mapping[str, str]) -> None:
        moment = self._to_keep(prefix, only_to_word=bool(fields) and "category" not in fields)
        moment = moment.filed_under(checked_category(fields.get("category", moment.category_if_kept)))
        if prose := {name: text for name, text in fields.items() if name != "category"}:
            moment = dataclasses.replace(moment, wording=edited(self._space, moment, prose), writer="user")
            self.reworded.add(moment.id)
        self.kept[moment.id] = moment

    def keep_confirmed(self, shown: Sequence[Moment]) -> None:
        """A turn that repeats another is left undecided, so that one decision makes one entry."""
        repeats = leaders_of(self._space, shown)
        for moment in self._undecided(shown):
            if moment.state != "candidate" and moment.id not in repeats:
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
        entries = [moment.id for moment in left if moment.stage != "queued"]
        self.finished = Finished(sessions, entries, [moment.id for moment in left if moment.stage == "queued"])

    def commit(self) -> None:
        space, ledger = self._space, self._space.ledger
        for name, rule in self.rules.items():
            set_rule(space.locations, rule, [name])
        # The ledger holds no text, so an edit's words wait in the database.
        for id in self.reworded & self.kept.keys():
            if before := space.moments.get(id):
                space.moments.save(dataclasses.replace(before, wording=self.kept[id].wording, writer="user"))
        # Neither of the first two does anything without the keep that follows.
        for kind, ids in (("edit", sorted(self.reworded)), ("plain", self.plain)):
            if ids:
                ledger.record(kind, ids=ids)
        if self.kept:
            ledger.record("keep", ids=list(self.kept), categories={id: kept.category for id, kept in self.kept.items()})
        if worded_late := [id for id, kept in self.kept.items() if kept.review == "closed"]:
            ledger.record("finish", ids=worded_late, sessions=[])  # the keep has opened their window
        if self.dropped:
            ledger.record("drop", ids=list(self.dropped))
        if self.finished and self.finished.discarded:
            ledger.record("drop", ids=self.finished.discarded, undecided=True)
        if self.finished and self.finished.sessions:
            unnamed = {"unnamed_in": self._unnamed_in} if self._unnamed_in else {}
            ledger.record("finish", ids=self.finished.entries, sessions=self.finished.sessions, **unnamed)
        try:
            settle(space)
        except StoreError as error:
            raise StoreError(f"{str(error).rstrip('.')}. Your decision is noted, and will be carried out.") from None

    def _undecided(self, shown: Sequence[Moment]) -> list[Moment]:
        return [moment for moment in self._as_decided(shown) if moment.review == "open"]

    def _as_decided(self, shown: Sequence[Moment]) -> list[Moment]:
        return [
            dataclasses.replace(self.kept[moment.id], stage="stored", review="kept")
            if moment.id in self.kept
            else moment
            for moment in shown
            if moment.id not in self.dropped
        ]

    @functools.cached_property
    def _lines(self) -> dict[str, Record]:
        return self._space.stores.main.entries()

    def _find(self, prefix: str) -> str:
        if self._space.moments.get(prefix):
            return prefix
        return find_id(self._space, prefix, also=[*self._dropped_before, *self._lines])

    def _to_keep(self, prefix: str, *, only_to_word: bool = False) -> Moment:
        id = self._find(prefix)
        if id in self.dropped:
            raise UsageError(f"{id[:8]} cannot be both dropped and kept")
        if id in self._dropped_before:
            raise RefusedError(f"{id[:8]} was dropped, or left undecided when its session's review was finished")
        moment = self.kept.get(id) or self._open(id, only_to_word=only_to_word)
        if policy_for(moment.place, self._space.config.current()).skipped:
            raise RefusedError(f"{id[:8]} comes from a skipped repo")
        return moment

    def _open(self, id: str, *, only_to_word: bool = False) -> Moment:
        """A capture that has no words yet can be given them at any time."""
        moment = self._space.moments.get(id)
        advice = "Only `goodcall forget` can remove it now."
        if moment is None:
            raise RefusedError(
                f"{id[:8]} is outside the review window: it is not under review on this machine. {advice}"
            )
        if self._session not in (None, moment.turn.session):
            raise UsageError(f"{id[:8]} belongs to another session, {one_line(moment.turn.session, 8)}")
        line = self._lines.get(id) if id in self._space.stores.main else None
        if moment.review == "closed" and not (only_to_word and moment.wording is None and line is None):
            day = (finished_at(self._space.ledger, moment.turn.session) or "")[:10]
            raise RefusedError(
                f"{id[:8]} is outside the review window: its session's review was finished on {day}. {advice}"
            )
        return as_stored(moment, line)


def checked_category(name: str) -> Category:
    if name not in CATEGORIES:
        raise UsageError(f"“{one_line(name, 40)}” is not a category. They are: {', '.join(CATEGORIES)}")
    return name
