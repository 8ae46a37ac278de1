"""`goodcall model test`: one real request, about made-up turns whose answers we know."""

import time

import msgspec

from goodcall.capture.judge.checks import check, widened
from goodcall.capture.judge.prompt import Answer, Question, instructions, write_prompt
from goodcall.config import LiveConfig
from goodcall.locations import Locations
from goodcall.models.language.gateway import Gateway
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import AgentMove, Turn

_GOOD_CALL = (
    "I'll have the nightly job email every customer whose invoice is unpaid.",
    "don't email them all, bank transfers take three days to show up so we'd be chasing people who already paid",
)
_CHORE = ("The change is ready.", "ok looks fine, commit it and open a pull request")


class Trial(msgspec.Struct):
    model: str
    seconds: float
    judged_well: bool
    summary: str | None  # its wording of the good call, if the gates let it through

    def __str__(self) -> str:
        answered = f"{self.model} answered in {self.seconds:.1f} s."
        if self.judged_well and self.summary:
            return f"{answered} It told a made-up good call from a chore, and worded it:\n  {self.summary}"
        fault = "the gates refused its wording" if self.judged_well else "it misjudged two easy, made-up turns"
        return (
            f"{answered} But {fault}.\nChoose a stronger model, or set model.review_first so that you check its finds."
        )


def try_model(locations: Locations) -> Trial:
    gateway = Gateway(locations, LiveConfig(locations))
    questions = [Question(_turn(*exchange), anonymize=True) for exchange in (_GOOD_CALL, _CHORE)]
    started = time.monotonic()
    answer = gateway.ask("test", instructions(), write_prompt(questions), Answer)
    seconds = round(time.monotonic() - started, 2)
    given = {judgment.id: judgment for judgment in answer.judgments}
    if not given.keys() >= {"1", "2"}:
        return Trial(gateway.describe(), seconds, judged_well=False, summary=None)
    context = LeakContext.for_turn(questions[0].turn, anonymized=True, repo=None, never_mention=())
    checked = check(given["1"], questions[0], widened(context, [question.turn for question in questions]))
    judged_well = checked.verdict == "confirmed" and given["2"].verdict == "none"
    return Trial(gateway.describe(), seconds, judged_well, checked.wording.summary if checked.wording else None)


def _turn(agent: str, user: str) -> Turn:
    return Turn(id="", host="", session="", file="", line=0, ts="", text=user, agent=AgentMove(agent))
