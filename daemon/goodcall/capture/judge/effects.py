"""What a checked answer changes, given what the user has done meanwhile. The caller holds the stores' lock."""

from goodcall.capture.judge.checks import Checked
from goodcall.capture.judge.intake import Intake, overruled
from goodcall.capture.judge.verdicts import ModelVerdict
from goodcall.capture.judge.worklist import Job, WorkResult
from goodcall.moments.detected import moment_for
from goodcall.moments.judged import requeue, revise
from goodcall.moments.judgment import Assessment
from goodcall.moments.moment import Moment
from goodcall.moments.workspace import Workspace

_CONFIRMED_SCORE = 0.9


class Effects:
    def __init__(self, space: Workspace, intake: Intake) -> None:
        self._space, self._intake = space, intake

    def apply(self, job: Job, checked: Checked, *, trusted: bool, saw_reply: bool) -> WorkResult:
        space = self._space
        moment = space.moments.get(job.id)
        if job.task == "word":
            return self._word(moment, checked)
        # A model that is not trusted to confirm a moment is not trusted to dismiss one of the screen's either.
        is_overruled = (
            not trusted and checked.verdict == "none" and self._screened(job).verdict in ("capture", "review")
        )
        verdict = ModelVerdict(
            job.id,
            "unfounded" if is_overruled else checked.verdict or "unfounded",
            checked.category,
            automatic=job.task == "live" and trusted,
            final=job.task != "live" or checked.verdict != "candidate" or saw_reply,
        )
        if moment is None or (not moment.is_captured and not self._is_the_users(moment)):
            self._requeue(job, moment, verdict, checked)
        elif trusted and moment.is_captured:
            self._revise(moment, checked)
        # Last, so that a crash before it only repeats the question.
        self._intake.verdicts.record(verdict)
        return "worded" if (moment := space.moments.get(job.id)) and moment.wording else "judged"

    def _is_the_users(self, moment: Moment) -> bool:
        """Whether the user has kept or worded it. A keep whose write has failed is only in the ledger so far."""
        return not moment.is_open or moment.writer == "user" or moment.id in self._space.decisions.kept

    def _requeue(self, job: Job, old: Moment | None, verdict: ModelVerdict, checked: Checked) -> None:
        space = self._space
        if verdict.verdict == "unfounded" or (old is None and not space.is_undecided(job.id)):
            return
        assessment = overruled(self._screened(job), verdict)
        new = moment_for(job.item, assessment, space.config.current(), automatic=verdict.automatic)
        if new and checked.wording:
            new = new.worded(checked.wording, "model")
        elif new and old and old.wording and verdict.verdict != "none":
            new = new.worded(old.wording, old.writer)
        requeue(space, job.id, new and self._described(new, checked))

    def _screened(self, job: Job) -> Assessment:
        return self._space.assessment(job.id) or Assessment("none")

    def _revise(self, moment: Moment, checked: Checked) -> None:
        if not moment.may_be_reworded(on_request=False):
            return
        if checked.wording:
            category = checked.category if moment.is_open and checked.category != "other" else moment.category
            worded = moment.reinstated().filed_under(category).worded(checked.wording, "model")
            revise(self._space, moment, self._described(worded, checked))
        elif checked.verdict == "none" and moment.is_open and not self._is_the_users(moment):
            revise(self._space, moment, moment.rejected())
        elif checked.verdict == "confirmed" or checked.title:
            standing = moment.reinstated() if checked.verdict == "confirmed" else moment
            revise(self._space, moment, self._described(standing, checked))

    def _described(self, moment: Moment, checked: Checked) -> Moment:
        """Takes the model's title. What it confirms ranks by its strength, and then by the screen's score."""
        titled = moment.titled(checked.title)
        if checked.verdict != "confirmed":
            return titled
        screened = self._space.assessment(moment.id) or Assessment("none")
        return titled.ranked(_CONFIRMED_SCORE + (checked.strength + screened.score) / 40)

    def _word(self, moment: Moment | None, checked: Checked) -> WorkResult:
        if moment is None or not moment.may_be_reworded(on_request=True):
            return "unchanged"
        if checked.wording is None:
            return "refused" if checked.correction else "no_reason"
        worded = self._described(moment.reinstated().worded(checked.wording, "model"), checked)
        return "worded" if revise(self._space, moment, worded) else "unchanged"
