"""The rest of a request that an agent has been handed, and its answer."""

from collections.abc import Callable

from goodcall.protocol.jobs import JOB_ANSWER, JOB_PART, Answered, AnswerParams, JobRequest, PartParams
from goodcall.server.app import App
from goodcall.server.caller import Caller
from goodcall.server.handlers import guards, handles
from goodcall.server.jobs import answerer_of
from goodcall.server.relay import Relay


@handles(JOB_PART)
def job_part(app: App, params: PartParams, caller: Caller) -> JobRequest:
    return app.desk.part(answerer_of(caller), params.name, params.part, with_instructions=params.with_instructions)


@handles(JOB_ANSWER)
def job_answer(app: App, params: AnswerParams, caller: Caller) -> Answered:
    return app.desk.take(answerer_of(caller), params.name, params.answer)


@guards(JOB_PART)
def part_for_an_agent(relay: Relay, params: PartParams, handle: Callable[[PartParams], JobRequest]) -> JobRequest:
    """The desk checks what the agent may see."""
    return handle(params)


@guards(JOB_ANSWER)
def answer_of_an_agent(relay: Relay, params: AnswerParams, handle: Callable[[AnswerParams], Answered]) -> Answered:
    return handle(params)
