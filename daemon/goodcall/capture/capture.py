"""From indexed turns to moments, and from due moments to both stores."""

from collections.abc import Callable, Iterable

import msgspec
import structlog

from goodcall.capture.finding import moment_for
from goodcall.capture.judge.intake import Intake, overruled
from goodcall.capture.judge.prompt import is_own_request
from goodcall.capture.screen import Screen
from goodcall.moments.drafting import is_anonymized
from goodcall.moments.entries import as_stored
from goodcall.moments.judgment import Assessment, Category
from goodcall.moments.moment import Moment
from goodcall.moments.publish import publish
from goodcall.moments.resends import as_resend, is_resend
from goodcall.moments.workspace import Workspace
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
    title: str

    @property
    def line(self) -> str:
        if self.summary is None:
            return f"📌 Captured judgment (private): {self.title}"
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
        """Publishes the moment if it is due, and announces a live one."""
        space = self._space
        with space.stores.locked():
            due = space.moments.get(id)
            if due is None or not due.due:
                return
            # Another machine may have written the main line first.
            added = publish(space, [as_stored(due, space.stores.main.entries_for([id]).get(id))])
        for moment in added:
            log.info("captured", id=id, category=moment.category, worded=moment.wording is not None)
            if moment.source == "live":
                turn, summary = moment.turn, moment.wording.summary if moment.wording else None
                anonymized = is_anonymized(
                    policy_for(moment.place, space.config.current()), promoted=id in space.decisions.plain
                )
                self._announce(Notice(id, turn.session, turn.ts, moment.category, summary, anonymized, moment.title))

    def restore(self, missing: Iterable[Moment]) -> None:
        """Writes again the lines that these moments have lost."""
        for moment in missing:
            self._space.moments.save(moment.made_due())
            self.write(moment.id)

    def _repeats_a_capture(self, turn: Turn) -> bool:
        earlier = self._space.moments.live_capture_before(turn)
        return earlier is not None and is_resend(turn, earlier.turn)

    def _first_moment(self, item: IndexedTurn, assessment: Assessment, settings: Settings) -> Moment | None:
        if verdict := self._intake.verdicts.get(item.turn.id):  # from before the database was rebuilt
            return moment_for(item, overruled(assessment, verdict), settings, automatic=verdict.automatic)
        if assessment.verdict in ("none", "unsupported") and self._intake.will_ask(item, assessment):
            # A candidate until the model answers, so that a dead model hides nothing.
            assessment = msgspec.structs.replace(assessment, verdict="review")
        return moment_for(item, assessment, settings)
