"""`goodcall model test`: one real request, about made-up turns whose answers we know."""

import time
from collections.abc import Callable

from goodcall.capture.judge.checks import check, widened
from goodcall.capture.judge.prompt import TurnToJudge, question_about
from goodcall.models.language.gateway import Gateway
from goodcall.privacy.leaks import LeakContext
from goodcall.protocol.trial import Trial
from goodcall.turn import AgentMove, Turn

_GOOD_CALL = (
    "I'll have the nightly job email every customer whose invoice is unpaid.",
    "don't email them all, bank transfers take three days to show up so we'd be chasing people who already paid",
)
_CHORE = ("The change is ready.", "ok looks fine, commit it and open a pull request")


def run_trial(gateway: Gateway, cancelled: Callable[[], bool] | None = None) -> Trial:
    entries = [TurnToJudge(_turn(*exchange), anonymize=True) for exchange in (_GOOD_CALL, _CHORE)]
    started = time.monotonic()
    answer = gateway.ask_checked(question_about("test", entries), cancelled=cancelled)
    seconds = round(time.monotonic() - started, 2)
    given = answer.by_number()
    if not given.keys() >= {"1", "2"}:
        return Trial(gateway.describe(), seconds, judged_well=False, summary=None)
    context = LeakContext.for_turn(entries[0].turn, anonymized=True, repo=None, never_mention=())
    checked = check(given["1"], entries[0], widened(context, [entry.turn for entry in entries]))
    judged_well = checked.verdict == "confirmed" and given["2"].verdict == "none"
    return Trial(gateway.describe(), seconds, judged_well, checked.wording.summary if checked.wording else None)


def _turn(agent: str, user: str) -> Turn:
    return Turn(id="", host="", session="", file="", line=0, ts="", text=user, agent=AgentMove(agent))
