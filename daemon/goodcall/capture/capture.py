"""From indexed turns to moments, and from due moments to both stores."""

import dataclasses
from collections.abc import Callable

import msgspec
import structlog

from goodcall import clock
from goodcall.capture.judge.intake import Intake, overruled
from goodcall.capture.judge.prompt import is_own_request
from goodcall.capture.screen import Screen
from goodcall.moments.decisions import gate_for
from goodcall.moments.drafting import draft, draft_within
from goodcall.moments.entries import main_line, sidecar_line
from goodcall.moments.gates import gate_wording
from goodcall.moments.judgment import Assessment, Category, Wording
from goodcall.moments.queue import Moment, State
from goodcall.moments.resends import as_resend, is_resend
from goodcall.moments.workspace import Workspace
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

log = structlog.get_logger()

# Small, so that a live turn never waits long while history is screened and worded.
_SCREEN_BATCH = 3
_WRITE_BATCH = 50


class Notice(msgspec.Struct, frozen=True):
    """Tells the user of one capture."""

    id: str
    session: str
    ts: str
    category: Category
    summary: str | None
    anonymized: bool

    @property
    def line(self) -> str:
        if self.summary is None:
            return f"📌 Captured judgment: a {self.category} call, kept privately until it is worded"
        return f"📌 Captured judgment{' (anonymized)' if self.anonymized else ''}: {self.summary}"


class Capture:
    def __init__(self, space: Workspace, screen: Screen, intake: Intake, announce: Callable[[Notice], None]) -> None:
        self._space, self._screen, self._intake, self._announce = space, screen, intake, announce

    def screen_next(self, *, live: bool) -> bool:
        """Screens one batch of turns, and says whether there was one."""
        space, settings = self._space, self._space.config.current()
        items = space.turns.unscreened(live=live, limit=_SCREEN_BATCH)
        if not items:
            return False
        for item, assessment in zip(items, self._screen.assess([item.turn for item in items]), strict=True):
            if is_own_request(item.turn):
                assessment = Assessment("none")
            elif assessment.verdict == "capture" and self._repeats_a_capture(item.turn):
                assessment = as_resend(assessment)
            elif assessment.verdict == "failed":
                log.warning("detector_failed", id=item.turn.id, file=item.turn.file, line=item.turn.line)
            moment = self._first_moment(item, assessment, settings)
            with space.db.transaction():
                present = space.turns.set_screened(
                    item.turn.id, assessment.verdict, assessment.category, assessment.score
                )
                if present:
                    self._intake.admit(item, assessment)
                if moment and present and space.is_undecided(moment.id):
                    space.moments.save(moment)
        return True

    def write_due(self) -> bool:
        """Writes one batch of due moments, and says whether there was one."""
        due = self._space.moments.due(_WRITE_BATCH)
        for moment in due:
            self.write(moment.id)
        return bool(due)

    def write(self, id: str) -> None:
        """The sidecar line, then the main line. The moment stays due until both are safe, so a crash only repeats."""
        space = self._space
        with space.stores.locked():
            moment = space.moments.get(id)
            if moment is None or moment.stage != "due":
                return
            if policy_for(moment.place, space.config.current()).skipped:
                space.moments.remove(id)
                return
            gate = gate_for(space, moment)
            wording = None if self._is_doubted(moment) else _wording_within(gate, moment)
            added = space.stores.sidecar.add(sidecar_line(moment))
            if wording:
                line = main_line(moment.turn, moment.place, moment.category, wording, anonymized=gate.anonymized)
                added |= space.stores.main.add(line)
            space.moments.save(dataclasses.replace(moment, stage="stored", wording=wording))
        if added:
            space.db.set_fact("last_capture", clock.stamp())
            log.info("captured", id=id, category=moment.category, worded=wording is not None)
        if added and moment.state == "live":
            summary = wording.summary if wording else None
            self._announce(Notice(id, moment.turn.session, moment.turn.ts, moment.category, summary, gate.anonymized))

    def _repeats_a_capture(self, turn: Turn) -> bool:
        condition = "session = ? AND state = 'live' AND id != ? AND ts <= ? ORDER BY ts DESC LIMIT 1"
        earlier = self._space.moments.select(condition, turn.session, turn.id, turn.ts)
        return any(is_resend(turn, moment.turn) for moment in earlier)

    def _first_moment(self, item: IndexedTurn, assessment: Assessment, settings: Settings) -> Moment | None:
        if verdict := self._intake.verdicts.get(item.turn.id):  # from before the database was rebuilt
            return moment_for(item, overruled(assessment, verdict), settings, automatic=verdict.automatic)
        if assessment.verdict in ("none", "unsupported") and self._intake.will_ask(item, assessment):
            # A candidate until the model answers, so that a dead model hides nothing.
            assessment = msgspec.structs.replace(assessment, verdict="review")
        return moment_for(item, assessment, settings)

    def _is_doubted(self, moment: Moment) -> bool:
        """Whether the model found nothing in this turn, and the user has yet to say otherwise."""
        verdict = self._intake.verdicts.get(moment.id)
        return bool(verdict and verdict.verdict == "none") and moment.review == "open" and moment.writer == "built-in"


def moment_for(
    item: IndexedTurn, assessment: Assessment, settings: Settings, *, automatic: bool = True
) -> Moment | None:
    """Unless it is `automatic`, even a live turn's confirmed moment waits for review."""
    if assessment.verdict not in ("capture", "review"):
        return None
    state: State = "candidate"
    if assessment.verdict == "capture":
        state = "live" if automatic and item.live and not policy_for(item.place, settings).needs_review else "swept"
    wording = draft(item.turn, item.place, settings)
    return Moment(
        turn=item.turn,
        place=item.place,
        state=state,
        category=assessment.category,
        score=assessment.score,
        found_at=clock.stamp(),
        stage="due" if state == "live" else "queued",
        wording=wording,
        writer="built-in" if wording else None,
    )


def _wording_within(gate: LeakContext, moment: Moment) -> Wording | None:
    """The rules may have tightened since the moment was worded."""
    if moment.wording is None:
        return None
    return gate_wording(moment.wording, gate).wording or draft_within(moment.turn, gate)
