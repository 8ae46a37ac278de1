"""Works through the turns that wait for the model, one call at a time."""

import threading
from collections.abc import Callable, Sequence
from datetime import date

import structlog

from goodcall import clock
from goodcall.capture.capture import Capture
from goodcall.capture.judge.batches import Batches, JobBatch
from goodcall.capture.judge.intake import LONG_SHOT_WAITS, Intake
from goodcall.capture.judge.settling import AnswerSource, Settler
from goodcall.capture.judge.worklist import WorkResult
from goodcall.models.jobs.desk import Desk
from goodcall.models.language.choice import recipient
from goodcall.models.language.gateway import Gateway, ModelError
from goodcall.moments.workspace import Workspace

log = structlog.get_logger()

LEASE_KIND = "judge"  # its subject is each turn as TASK:ID, in order

_KEPT_FROM_HISTORY = 0.25  # of the day's budget, for live turns and for what the user asks
_POLL_SECONDS = 0.05


class Judge:
    def __init__(self, space: Workspace, gateway: Gateway, intake: Intake, capture: Capture, desk: Desk) -> None:
        self._space, self._gateway, self._desk = space, gateway, desk
        self.intake, self.worklist = intake, intake.worklist
        self.batches = Batches(space, intake)
        self.has_work = threading.Event()
        self.settler = Settler(space, intake, capture)
        self._in_call: list[str] = []
        self._settings = space.config.last_good.settings.model
        self._hurries = self._hurries_served = self._crashes = 0
        self._out_of_budget: tuple[date, str] | None = None  # the day, and what ran out

    def step(self) -> bool:
        """Makes the next call that is due, and says whether there was one."""
        hurries = self._hurries
        try:
            self.follow_settings()
            if not self.worklist.counts() or (self._is_held_up() and hurries == self._hurries_served):
                return False
            self.worklist.bring_back_within(self._settings.batch_wait_seconds * LONG_SHOT_WAITS)
            with self._desk.lock:
                batch = self.batches.next_due(with_history=self._has_budget_for_history(), leased=self._leased_ids())
                self._in_call = [job.id for job in batch.jobs] if batch else []
            return batch is not None and self._ask(batch)
        except Exception:
            self._crashes += 1
            raise
        finally:
            self._hurries_served, self._in_call = hurries, []

    def busy_ids(self) -> set[str]:
        """The turns that an agent or the background model is judging just now."""
        return self._leased_ids().union(self._in_call)

    def follow_settings(self) -> None:
        """Tries again after a change of settings. History was agreed to for one recipient, and goes to no other."""
        db, model = self._space.db, self._gateway.settings
        if model != self._settings:
            self._settings, self._out_of_budget = model, None
            self.worklist.forget_failures()
        if db.fact("model_recipient") != recipient(model):
            with db.transaction():
                if db.fact("model_recipient") != recipient(model):
                    self.worklist.cancel("history")
                    db.set_fact("model_recipient", recipient(model))

    def hurry(self) -> None:
        """The user is waiting, so the next call ignores the backoff."""
        self._hurries += 1
        self.has_work.set()

    def look_again(self, session: str, *, is_awaited: bool = False) -> list[str]:
        """Queues the session's live turns that are unjudged or doubtful. Returns their ids at once, for `wait_for`.

        Unless the user awaits the result, a turn that the screen did not surface keeps waiting for a call to share.
        """
        items = self.worklist.unsettled_in(session)
        ids = []
        for item in filter(self.intake.may_send_unasked, items):
            screened = self._space.assessment(item.turn.id)
            if not is_awaited and screened and screened.verdict == "none" and self.worklist.is_waiting(item.turn.id):
                continue
            is_judged = self.intake.verdicts.get(item.turn.id) is not None
            # With no reply or neighbour to show, a second look would only repeat the first.
            if not is_judged or item.turn.reply or self.batches.has_neighbours(item):
                self.worklist.add(item.turn.id, "again" if is_judged else "live")
                ids.append(item.turn.id)
        self.has_work.set()
        return ids

    def wait_for(self, ids: Sequence[str], while_waiting: Callable[[int], None]) -> dict[str, WorkResult | None]:
        """Waits until these jobs are done, or something is in their way; those that still wait map to None.

        `while_waiting` is told how many are done, and may raise to give up. The jobs stay queued if it does.
        """
        crashes = self._crashes
        while True:
            is_stuck = self._hurries == self._hurries_served and not self._has_progress(ids)
            outcomes = self.worklist.outcomes(ids)
            if is_stuck or crashes != self._crashes or all(outcomes.values()):
                return outcomes
            while_waiting(sum(map(bool, outcomes.values())))
            threading.Event().wait(_POLL_SECONDS)

    def why_stuck(self) -> str | None:
        waiting = self.worklist.counts()
        if not waiting:
            return None
        if spent := self._spent_today():
            return spent
        if failure := self._gateway.usage.failure(self._settings):
            return failure.message
        if waiting.keys() == {"history"} and not self._has_budget_for_history():
            return "history has had its share of today's budget, and goes on tomorrow"
        return self.worklist.problem() or ("an agent is judging some turns" if self._leased_ids() else None)

    def _leased_ids(self) -> set[str]:
        return {part.partition(":")[2] for subject in self._desk.leased(LEASE_KIND) for part in subject.split()}

    def _has_progress(self, ids: Sequence[str]) -> bool:
        """Whether one of these jobs has yet to be tried, and can be."""
        if self._is_held_up():
            return False
        untried = self.worklist.untried_ids(with_history=self._has_budget_for_history())
        return not (untried - self._leased_ids()).isdisjoint(ids)

    def _is_held_up(self) -> bool:
        failure = self._gateway.usage.failure(self._settings)
        return bool(self._spent_today()) or (failure is not None and failure.at <= clock.stamp() < failure.retry_at)

    def _spent_today(self) -> str | None:
        spent = self._out_of_budget
        return spent[1] if spent and spent[0] == self._gateway.usage.today().date else None

    def _has_budget_for_history(self) -> bool:
        model, day = self._settings, self._gateway.usage.today()
        share = 1 - _KEPT_FROM_HISTORY
        return day.calls < model.daily_calls * share and day.tokens < model.daily_tokens * share

    def _ask(self, batch: JobBatch) -> bool:
        try:
            judgments = self._gateway.ask_checked(batch.question).by_number()
        except ModelError as error:
            self._note_failure(batch, error)
            return False
        self._out_of_budget = None
        is_trusted = not self._gateway.settings.review_first
        source = AnswerSource(self.intake.sight, is_trusted, is_awaited=lambda job: self.worklist.is_waiting(job.id))
        for number, (job, entry) in enumerate(zip(batch.jobs, batch.entries, strict=True), 1):
            if (judgment := judgments.get(str(number))) is None:
                self.worklist.postpone(job, "the model's answer left a turn out", self._settings.retry_seconds)
                continue
            try:
                if not self.settler.settle(job, entry, judgment, batch, source) and self.worklist.is_waiting(job.id):
                    self.worklist.finish(job, "not_sent")
            except Exception:
                # Otherwise a full disk would have the same turn sent again and again.
                self.worklist.postpone(job, "an answer could not be saved", self._settings.retry_seconds)
                raise
        return True

    def _note_failure(self, batch: JobBatch, error: ModelError) -> None:
        if error.cause not in ("budget", "cancelled"):
            log.warning("model_failed", cause=error.cause, turns=len(batch.jobs))
        self._out_of_budget = (self._gateway.usage.today().date, str(error)) if error.cause == "budget" else None
        for job in batch.jobs if error.may_be_the_request else ():
            self.worklist.postpone(job, str(error), self._settings.retry_seconds)
