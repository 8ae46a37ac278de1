"""What a checked answer changes, given what the user has done meanwhile. The caller holds the stores' lock."""

import dataclasses

from goodcall.capture.capture import moment_for
from goodcall.capture.judge.checks import Checked
from goodcall.capture.judge.intake import Intake, overruled
from goodcall.capture.judge.verdicts import Verdict
from goodcall.capture.judge.worklist import Job, Outcome
from goodcall.moments.decisions import gate_for
from goodcall.moments.entries import as_stored, main_line, revised_line
from goodcall.moments.judgment import Assessment, Category, Wording
from goodcall.moments.queue import Moment
from goodcall.moments.workspace import Workspace


def may_reword(moment: Moment, *, on_request: bool) -> bool:
    """Wording that the user has written, or has seen and kept, is theirs."""
    if moment.wording is None:
        return True
    if on_request:
        return moment.review != "closed" and moment.writer != "user"
    return moment.review == "open" and moment.writer == "built-in"


class Outcomes:
    def __init__(self, space: Workspace, intake: Intake) -> None:
        self._space, self._intake = space, intake

    def apply(self, job: Job, checked: Checked) -> Outcome:
        space = self._space
        moment = space.moments.get(job.id)
        if job.task == "word":
            return self._word(moment, checked)
        trusted = not space.config.current().model.review_first
        # A model that is not trusted to confirm a moment is not trusted to dismiss one of the screen's either.
        is_overruled = (
            not trusted and checked.verdict == "none" and self._screened(job).verdict in ("capture", "review")
        )
        verdict = Verdict(
            job.id,
            "unfounded" if is_overruled else checked.verdict or "unfounded",
            checked.category,
            automatic=job.task == "live" and trusted,
            final=job.task != "live" or checked.verdict != "candidate",
        )
        if moment is None or (moment.stage == "queued" and not self._is_the_users(moment)):
            self._requeue(job, moment, verdict, checked.wording)
        elif trusted and moment.stage != "queued":
            self._revise(moment, checked)
        # Last, so that a crash before it only repeats the question.
        self._intake.verdicts.record(verdict)
        return "worded" if (moment := space.moments.get(job.id)) and moment.wording else "judged"

    def _is_the_users(self, moment: Moment) -> bool:
        """A keep whose write has failed is only in the ledger so far."""
        return moment.review != "open" or moment.writer == "user" or self._space.ledger.names("keep", moment.id)

    def _requeue(self, job: Job, old: Moment | None, verdict: Verdict, wording: Wording | None) -> None:
        space = self._space
        if verdict.verdict == "unfounded" or (old is None and not space.is_undecided(job.id)):
            return
        assessment = overruled(self._screened(job), verdict)
        new = moment_for(job.item, assessment, space.config.current(), automatic=verdict.automatic)
        if new is None:
            space.moments.remove(job.id)
            return
        if wording:
            new = dataclasses.replace(new, wording=wording, writer="model")
        elif old and old.wording and verdict.verdict != "none":
            new = dataclasses.replace(new, wording=old.wording, writer=old.writer)
        space.moments.save(dataclasses.replace(new, found_at=old.found_at) if old else new)

    def _screened(self, job: Job) -> Assessment:
        return Assessment(*self._space.db.rows("SELECT verdict, category, score FROM turns WHERE id = ?", job.id)[0])

    def _revise(self, moment: Moment, checked: Checked) -> None:
        if not may_reword(moment, on_request=False):
            return
        is_open = moment.review == "open"
        if checked.wording:
            takes_category = is_open and checked.category != "other"
            self._replace(moment, checked.wording, checked.category if takes_category else moment.category)
        elif checked.verdict == "none" and is_open and moment.wording:
            # The capture was announced, so it stays; but it is not shared unless the user keeps it.
            self._replace(moment, None, moment.category)

    def _word(self, moment: Moment | None, checked: Checked) -> Outcome:
        if moment is None or not may_reword(moment, on_request=True):
            return "unchanged"
        if checked.wording is None:
            return "refused" if checked.correction else "no_reason"
        return "worded" if self._replace(moment, checked.wording, moment.category) else "unchanged"

    def _replace(self, moment: Moment, wording: Wording | None, category: Category) -> bool:
        space, id = self._space, moment.id
        line = space.stores.main.entries().get(id) if id in space.stores.main else None
        if line and (stored := as_stored(moment, line)) != moment:
            # Edited by hand, or worded on another machine.
            space.moments.save(dataclasses.replace(stored, writer=None))
            return False
        if moment.stage != "queued" and category != moment.category:
            space.stores.sidecar.revise(lambda old: old | {"category": category} if old["id"] == id else old)
        if line:
            anonymized = gate_for(space, moment).anonymized
            ours = main_line(moment.turn, moment.place, category, wording, anonymized=anonymized) if wording else None
            space.stores.main.revise(
                lambda old: old if old["id"] != id else revised_line(old, ours, latest=line) if ours else None
            )
        new = dataclasses.replace(moment, wording=wording, category=category, writer="model" if wording else None)
        space.moments.save(new if line or moment.stage == "queued" else dataclasses.replace(new, stage="due"))
        return True
