"""Work for the language model that the user asks for, and a look at what it would be sent."""

import functools

from goodcall.capture.judge import requests
from goodcall.capture.judge.found import found_among
from goodcall.capture.judge.prompt import instructions
from goodcall.capture.judge.worklist import Job, WorkResult
from goodcall.errors import GoodcallError
from goodcall.protocol.method import Params
from goodcall.protocol.model import (
    MODEL_CANCEL_HISTORY,
    MODEL_HISTORY,
    MODEL_PREVIEW,
    MODEL_RETRY,
    WORD,
    Cancelled,
    Estimate,
    HistoryParams,
    HistoryPlan,
    Preview,
    PreviewParams,
    Progress,
    Retried,
    Worded,
    WordEvent,
    WordParams,
    WordResult,
)
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles


@handles(WORD)
def word(app: App, params: WordParams, caller: Caller[WordEvent]) -> Worded:
    """Waits for the model. Each result's `outcome` is "waiting" if the work had to stay queued; `stuck` says why."""
    app.model.require()
    selection = requests.to_word(app.space, app.judge, params.ids)
    ids = [job.id for job in selection.jobs]
    result = Worded(len(ids), _estimate(app, selection.jobs), len(selection.withheld))
    if params.dry_run:
        return result
    requests.submit(app.space, app.judge, selection.jobs)
    done = _wait_for(app, ids, caller)
    outcomes: dict[str, str] = {id: outcome or "waiting" for id, outcome in done.items()}
    outcomes |= dict.fromkeys(selection.withheld, "not_sent") | dict.fromkeys(selection.unchanged, "unchanged")
    result.results = [WordResult(id, outcome, _summary(app, id)) for id, outcome in outcomes.items()]
    result.stuck = app.judge.why_stuck() if "waiting" in outcomes.values() else None
    result.found = found_among(app.space, (id for id, outcome in done.items() if outcome == "worded"))
    return result


@handles(MODEL_HISTORY)
def model_history(app: App, params: HistoryParams, caller: Caller[WordEvent]) -> HistoryPlan:
    app.model.require()
    app.wait_until_caught_up(caller.check_present)
    selection = requests.history(app.space, app.judge, days=params.days, limit=params.limit)
    estimate = _estimate(app, selection.jobs)
    if params.send:
        requests.submit(app.space, app.judge, selection.jobs)
    plan = HistoryPlan(len(selection.jobs), estimate, len(selection.withheld), queued=params.send)
    if params.send and params.wait:
        done = _wait_for(app, [job.id for job in selection.jobs], caller)
        plan.found = found_among(app.space, (id for id, outcome in done.items() if outcome not in (None, "not_sent")))
        plan.stuck = None if all(done.values()) else app.judge.why_stuck() or "it has not answered yet"
    return plan


@handles(MODEL_CANCEL_HISTORY)
def model_cancel_history(app: App, params: Params, caller: Caller) -> Cancelled:
    return Cancelled(app.judge.worklist.cancel("history"))


@handles(MODEL_RETRY)
def model_retry(app: App, params: Params, caller: Caller) -> Retried:
    app.judge.worklist.forget_failures()
    app.judge.hurry()
    return Retried(sum(app.judge.worklist.counts().values()))


@handles(MODEL_PREVIEW)
def model_preview(app: App, params: PreviewParams, caller: Caller) -> Preview:
    """Sends nothing. It works with no model chosen, so that one can look before choosing."""
    is_queued, jobs = requests.to_preview(app.space, app.judge, params.id)
    if batch := next(app.judge.batches.plan(jobs), None):
        return Preview(is_queued, list(batch.question.turn_ids), instructions(), batch.question.marked_prompt)
    return Preview(is_queued, [], instructions(), None)


def check_worth_waiting(app: App, caller: Caller) -> None:
    """Ends a wait for the model if the daemon is stopping, the config is broken or the client has gone."""
    if app.stop_requested.is_set():
        raise GoodcallError("the daemon is stopping. The model's work stays queued.")
    app.space.config.current()
    caller.check_present()


def _wait_for(app: App, ids: list[str], caller: Caller[WordEvent]) -> dict[str, WorkResult | None]:
    @functools.cache
    def report_progress(done: int) -> None:
        caller.send_event(WordEvent(Progress(done, len(ids))))

    def while_waiting(done: int) -> None:
        check_worth_waiting(app, caller)
        report_progress(done)

    return app.judge.wait_for(ids, while_waiting)


def _estimate(app: App, jobs: list[Job]) -> Estimate:
    return app.model.estimate(instructions() + batch.question.prompt for batch in app.judge.batches.plan(jobs))


def _summary(app: App, id: str) -> str | None:
    moment = app.space.moments.get(id)
    return moment.wording.summary if moment and moment.wording else None
