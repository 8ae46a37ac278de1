"""The agent in the conversation judges and words what is waiting."""

import contextlib
from collections.abc import Callable

from goodcall.errors import GoodcallError
from goodcall.protocol.judging import JUDGE_WAITING, JudgeParams, StillWaiting
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.jobs import answerer_of
from goodcall.server.relay import Relay

_SETTLE_SECONDS = 5


@handles(JUDGE_WAITING)
def judge_waiting(app: App, params: JudgeParams, caller: Caller) -> StillWaiting:
    agent = answerer_of(caller)
    if not agent.resume.last:
        # Long enough for the last few turns. A first index is not waited for, since a host ends a slow command.
        with contextlib.suppress(GoodcallError):
            app.wait_until_caught_up(caller.check_present, timeout=_SETTLE_SECONDS)
    left = app.conversation_judge.hand_out_next(agent, params.limit)
    left.caught_up = not app.pipeline.has_backlog
    return left


@guards(JUDGE_WAITING)
def judge_for_an_agent(
    relay: Relay, params: JudgeParams, handle: Callable[[JudgeParams], StillWaiting]
) -> StillWaiting:
    """The judge chooses only among the turns that the agent may see."""
    return handle(params)
