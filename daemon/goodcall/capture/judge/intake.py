"""Which turns are put before the model without the user asking, and how its verdicts shape a moment."""

from goodcall import clock
from goodcall.capture.judge.verdicts import ModelVerdict, ModelVerdicts
from goodcall.capture.judge.worklist import Worklist
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.gateway import Gateway
from goodcall.moments.judgment import Assessment
from goodcall.moments.workspace import Workspace
from goodcall.store.turn_index import IndexedTurn

# An older live turn counts as history, so that choosing a model or rebuilding the database sends no backlog unasked.
_RECENT_DAYS = 7
# Every call repeats the instructions, so turns wait for others to share one: the less likely, the longer.
_CAPTURE_WAIT_SECONDS = 180
LONG_SHOT_WAITS = 8  # times model.batch_wait_seconds


class Intake:
    def __init__(self, space: Workspace, gateway: Gateway) -> None:
        self._space, self._gateway = space, gateway
        self.worklist, self.verdicts = Worklist(space.db), ModelVerdicts(space)
        self.sight = Sight(space.db, space.config, lambda: gateway.viewer)
        self.verdicts.restore()

    def may_send(self, item: IndexedTurn, sight: Sight | None = None) -> bool:
        """Whether the turn may go to this viewer, or else to the background model."""
        return not self._space.is_turned_down(item.turn.id) and (sight or self.sight).sees_session(item.turn.session)

    def may_send_unasked(self, item: IndexedTurn) -> bool:
        return item.live and item.turn.ts >= clock.ago(days=_RECENT_DAYS) and self.may_send(item)

    def will_ask(self, item: IndexedTurn, assessment: Assessment) -> bool:
        return assessment.worth_asking and not self.verdicts.get(item.turn.id) and self.may_send_unasked(item)

    def admit(self, item: IndexedTurn, assessment: Assessment) -> None:
        """Takes note of a newly screened turn."""
        if self.will_ask(item, assessment):
            wait = self._gateway.settings.batch_wait_seconds
            waits = {"capture": min(wait, _CAPTURE_WAIT_SECONDS), "none": wait * LONG_SHOT_WAITS}
            self.worklist.add(item.turn.id, "live", waits.get(assessment.verdict, wait))
        elif assessment.worth_asking:
            self.worklist.note_worth_asking(item.turn.id)


def overruled(assessment: Assessment, verdict: ModelVerdict | None) -> Assessment:
    """The screen's assessment as the model's verdict leaves it."""
    if verdict is None or verdict.verdict == "unfounded":
        return assessment
    if verdict.verdict == "confirmed":
        return Assessment("capture", verdict.category, assessment.score)
    if verdict.verdict == "candidate":
        return Assessment("review", verdict.category, assessment.score)
    # Where the two flatly disagree, the user decides.
    return Assessment("review" if assessment.verdict == "capture" else "none", assessment.category, assessment.score)
