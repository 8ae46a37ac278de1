"""From indexed turns to moments: screens the turns that wait, and again those whose reply came later."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

import msgspec
import structlog

from goodcall import clock
from goodcall.capture.judge.intake import Intake, overruled
from goodcall.capture.screen.pool import ScreenPool
from goodcall.capture.screen.screen import Screen
from goodcall.moments.detected import add, doubt, moment_for, raise_verdict, withdraw
from goodcall.moments.judgment import Assessment
from goodcall.moments.moment import Moment
from goodcall.moments.resends import NEAR, among_repeats, rank
from goodcall.moments.workspace import Workspace
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

log = structlog.get_logger()

_BATCH = 3  # small, so that a live turn never waits long behind history
_LIVE_REPLY_DAYS = 1  # what an older turn's reply raises waits for review, as after an upgrade


class Screening:
    """Only the pipeline's thread uses it."""

    def __init__(
        self, space: Workspace, screen: Screen, pool: ScreenPool, intake: Intake, wake: Callable[[], None] | None = None
    ) -> None:
        """With `wake`, a step does not wait for the detector to start: `wake` is called once it has."""
        self._wake = wake
        self._space, self._screen, self._pool, self._intake = space, screen, pool, intake

    def screen_live(self) -> bool:
        """Screens one batch of live turns, and says whether there was one."""
        self._space.config.current()  # with a broken config, stop before screening anything
        turns = self._space.turns
        waiting = turns.unscreened(live=True, limit=_BATCH)
        return self._screen_here(waiting or [item for item in turns.with_late_replies(_BATCH) if _is_fresh(item)])

    def share_history(self) -> bool:
        """Keeps the pool busy while much history waits, and records one batch of its results if there is one."""
        pool = self._pool
        if room := pool.room:
            busy = pool.busy_ids
            waiting = [item.turn for item in self._history(len(busy) + room) if item.turn.id not in busy]
            pool.submit(waiting[:room])
        done = pool.take()
        for turn, assessment in done:
            self._record(turn, assessment)
        return bool(done)

    def screen_history(self) -> bool:
        """Screens one batch of history that is too little for the pool, and says whether there was one."""
        return not self._pool.busy_ids and self._screen_here(self._history(_BATCH))

    def _history(self, limit: int) -> list[IndexedTurn]:
        waiting = self._space.turns.unscreened(live=False, limit=limit)
        return waiting + self._space.turns.with_late_replies(limit - len(waiting))

    def _screen_here(self, items: Sequence[IndexedTurn]) -> bool:
        turns = [item.turn for item in items]
        if not turns or (self._wake and not self._screen.is_ready_for(turns, self._wake)):
            return False  # reading goes on while the detector starts
        for turn, assessment in zip(turns, self._screen.assess(turns), strict=True):
            self._record(turn, assessment)
        return True

    def _record(self, turn: Turn, own: Assessment) -> None:
        """Stores the screen's view of the turn, and gives it the moment that follows."""
        space = self._space
        before = space.assessment(turn.id)
        # Only a revision can meet a decision of the user's. A first look must not wait for the stores.
        with space.stores.locked() if before else nullcontext(), space.db.transaction():
            item = space.turns.get(turn.id)
            if item is None or item.turn != turn:  # forgotten meanwhile, or it has its reply now and is screened again
                return
            space.turns.clear_late_reply(turn.id)
            if before and (rank(own.verdict) < rank(before.verdict) or own.verdict == "failed"):
                own = msgspec.structs.replace(before, worth_asking=own.worth_asking)
            elif own.verdict == "failed":
                log.warning("detector_failed", id=turn.id, file=turn.file, line=turn.line)
            space.turns.set_screened(turn.id, own.verdict, own.category, own.score)
            assessment = self._among_repeats(turn, own) if own.worth_asking or rank(own.verdict) else own
            if before:
                self._revise(item, assessment)
            else:
                moment = self._first_moment(item, assessment)
                self._intake.admit(item, assessment)
                if moment:
                    add(space, moment)

    def _among_repeats(self, turn: Turn, own: Assessment) -> Assessment:
        """The turn's assessment beside its session's other moments. Those that it outdoes are lowered or removed."""
        space = self._space
        others = [(other, Assessment(*screened)) for other, screened in space.turns.notable_near(turn, NEAR)]
        for other, theirs in others if rank(own.verdict) else ():
            left = among_repeats(other, theirs, [(turn, own)])
            moment = space.moments.get(other.id) if left != theirs else None
            if moment and moment.is_captured and left.verdict == "none":  # it stands, so this one cannot
                return Assessment("none", own.category, own.score)
            if left.verdict == "none":
                withdraw(space, other.id)
                self._intake.worklist.withdraw(other.id)
            elif moment:
                doubt(space, moment)
        return among_repeats(turn, own, others)

    def _first_moment(self, item: IndexedTurn, assessment: Assessment) -> Moment | None:
        settings = self._space.config.current()
        if verdict := self._intake.verdicts.get(item.turn.id):  # from before the database was rebuilt
            return moment_for(item, overruled(assessment, verdict), settings, automatic=verdict.automatic)
        if assessment.verdict == "unsupported" and self._intake.will_ask(item, assessment):
            # A candidate until the model answers, so that a dead model hides nothing.
            assessment = msgspec.structs.replace(assessment, verdict="review")
        return moment_for(item, assessment, settings)

    def _revise(self, item: IndexedTurn, assessment: Assessment) -> None:
        """The reply may raise the screen's verdict, but not a model's."""
        verdict = self._intake.verdicts.get(item.turn.id)
        if verdict is None or verdict.verdict == "unfounded":
            raise_verdict(self._space, item, assessment, automatic=_is_fresh(item))
        self._intake.admit(item, assessment)


def _is_fresh(item: IndexedTurn) -> bool:
    return item.live and item.turn.ts >= clock.ago(days=_LIVE_REPLY_DAYS)
