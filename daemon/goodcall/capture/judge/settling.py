"""Takes an answer about a batch of turns, from the background model or from an agent, a turn at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec
import structlog

from goodcall.capture.capture import Capture
from goodcall.capture.judge.batches import JobBatch
from goodcall.capture.judge.checks import check, widened
from goodcall.capture.judge.effects import Effects
from goodcall.capture.judge.intake import Intake
from goodcall.capture.judge.prompt import Judgment, TurnToJudge
from goodcall.capture.judge.worklist import Job
from goodcall.models.jobs.sight import Sight
from goodcall.moments.workspace import Workspace

log = structlog.get_logger()


@dataclass(frozen=True)
class AnswerSource:
    """Where an answer comes from."""

    sight: Sight
    is_trusted: bool  # to confirm and dismiss moments without review
    is_awaited: Callable[[Job], bool]  # whether this turn still needs its answer


class Settler:
    def __init__(self, space: Workspace, intake: Intake, capture: Capture) -> None:
        self._space, self._intake, self._capture = space, intake, capture
        self._effects = Effects(space, intake)

    def settle(self, job: Job, entry: TurnToJudge, judgment: Judgment, batch: JobBatch, source: AnswerSource) -> bool:
        """Checks and applies one judgment, under today's rules and decisions. False if it was no longer wanted."""
        space, worklist = self._space, self._intake.worklist
        with space.stores.locked():
            if not (source.is_awaited(job) and self._intake.may_send(job.item, source.sight)):
                return False
            checked = check(judgment, entry, widened(space.leak_context(job.item), batch.turns))
            if checked.refusals is not None:
                tried = {"first_try": not entry.correction, "lost": checked.wording is None}
                log.info("entry_checked", id=job.id, refused=checked.refusals, **tried)
            if checked.correction and not entry.correction:
                # A refused answer may quote any turn of its call. If one has gone, this one is asked afresh.
                if self._may_still_show(batch, source.sight):
                    worklist.ask_again(job, msgspec.structs.replace(checked.correction, viewer=source.sight.title))
                return True
            outcome = self._effects.apply(job, checked, trusted=source.is_trusted, saw_reply=bool(entry.turn.reply))
            try:
                self._capture.write(job.id)
            finally:
                worklist.finish(job, outcome)
        return True

    def _may_still_show(self, batch: JobBatch, sight: Sight) -> bool:
        """Whether the batch's turns are as they were sent, but for a new reply. A forget may have changed them."""
        return batch.is_whole and all(
            (now := self._space.turns.get(turn.id))
            and (now.turn.text, now.turn.agent) == (turn.text, turn.agent)
            and (not turn.reply or turn.reply == now.turn.reply)
            and sight.sees_session(turn.session)
            for turn in batch.turns
        )
