"""Model jobs that the agent in the conversation does.

A request whose envelope has `as_model` may be refused with the code `answer_needed`, and a `JobRequest` as details.
The agent sends its answer with `job_answer`, and then the first request again, with the `resume` that came back.
"""

from typing import Annotated

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.method import Method, Params


@agent_sees("command input folder known last taken")
class Resume(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """How to go on after an answer. The first three are the client's own, and the daemon only hands them back."""

    command: list[str] = []
    input: str = ""
    folder: str = ""
    known: list[str] = []  # the instructions that this agent has been shown
    last: str = ""  # the question that it was given last
    taken: int = 0  # how many items of a queue it has been given


@agent_sees("name purpose progress text part parts repeats_instructions")
class JobRequest(msgspec.Struct):
    """One part of a request, short enough for the agent's host to show whole."""

    name: str
    purpose: str
    progress: str
    text: str
    part: int = 1
    parts: int = 1
    repeats_instructions: bool = False  # they are left out, since the agent has had them


class PartParams(Params):
    name: str
    part: Annotated[int, msgspec.Meta(ge=1)] = 1
    with_instructions: bool = False


class AnswerParams(Params):
    name: str
    answer: str  # JSON, which may be fenced


@agent_sees("notes resume command")
class Answered(msgspec.Struct):
    notes: list[str]  # what the agent should know of how its answer was taken
    resume: Resume | None  # None if the job cannot go on by itself
    command: list[str] = []  # the one that began the job


JOB_PART = Method("job_part", PartParams, JobRequest)
JOB_ANSWER = Method("job_answer", AnswerParams, Answered)
