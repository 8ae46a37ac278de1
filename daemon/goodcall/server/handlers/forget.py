"""Forgetting, and its preview."""

from goodcall.errors import UsageError
from goodcall.evidence.forget import forget
from goodcall.evidence.forget_plan import ForgetPlan, plan_forget
from goodcall.moments.forgotten import ForgetScope
from goodcall.protocol.forget import FORGET, ForgetCounts, ForgetParams, Forgetting, ForgottenEntry, ForgottenTurn
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import handles
from goodcall.server.handlers.evidence import check_dates
from goodcall.server.quoting_files import files_quoting, files_quoting_skipped

_LISTED = 20
_LISTED_TURNS = 5
_EXCERPT_CHARACTERS = 200


@handles(FORGET)
def forget_or_preview(app: App, params: ForgetParams, caller: Caller) -> Forgetting:
    since, until = (day.isoformat() if day else None for day in (params.since, params.until))
    space, scope = app.space, ForgetScope(params.session, params.repo, since, until)
    if scope == ForgetScope() and not params.ids:
        raise UsageError("say what to forget: an entry's id, a session, a repo or dates")
    check_dates(params.since, params.until)
    plan = (forget if params.confirm else plan_forget)(space, params.ids or (), scope)
    quoting, unchecked = files_quoting(space, plan.passages)
    if plan.scope and plan.scope.repo:
        quoting = sorted({*quoting, *files_quoting_skipped(space, plan.scope.covers_place)})
    return Forgetting(
        forgotten=params.confirm,
        counts=ForgetCounts(
            entries=len(plan.entries),
            turns=len(plan.turns),
            sessions=len({turn.session for turn in plan.turns.values()}),
            echoes=len(plan.quoting),
            audits=len(plan.audits),
        ),
        entries=[
            ForgottenEntry(entry["id"], entry["date"], _excerpt(entry["id"], plan), entry["category"], entry["summary"])
            for entry in plan.entries[:_LISTED]
        ],
        other_turns=_other_turns(plan),
        unread_files=app.pipeline.unread_files(fresh_look=True) if plan.scope else 0,
        unfinished=bool(space.forgotten.unfinished),
        still_quoted_in=quoting,
        unchecked=unchecked,
    )


def _excerpt(id: str, plan: ForgetPlan) -> str | None:
    return plan.turns[id].own_words[:_EXCERPT_CHARACTERS] if id in plan.turns else None


def _other_turns(plan: ForgetPlan) -> list[ForgottenTurn]:
    """The newest of those that are in neither store."""
    turns = [plan.turns[id] for id in plan.turns.keys() - {entry["id"] for entry in plan.entries}]
    turns.sort(key=lambda turn: turn.ts, reverse=True)
    return [ForgottenTurn(turn.id, turn.date, _excerpt(turn.id, plan)) for turn in turns[:_LISTED_TURNS]]
