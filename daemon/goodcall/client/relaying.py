"""Runs a command for a coding agent, which may also be the model for that command's job."""

import argparse
import contextlib
import os
import sys

import msgspec

from goodcall.client.folders import working_folder
from goodcall.client.gist import text_input
from goodcall.client.model.in_conversation import word_waiting
from goodcall.client.next_steps import NextSteps, ShellSteps, ToolSteps
from goodcall.client.parser import parse
from goodcall.console.output import say
from goodcall.errors import EXIT_OK, UsageError
from goodcall.integration.agents import calling_agent, goodcall_command, own_session
from goodcall.protocol import connection
from goodcall.protocol.calls import call, typed
from goodcall.protocol.jobs import JOB_ANSWER, JOB_PART, AnswerParams, JobRequest, PartParams, Resume


def relay(agent: str, command: list[str], *, as_model: bool, by_tools: bool, allowed: tuple[str, ...]) -> int:
    """Runs one of the `allowed` commands, `answer` or `request` for the agent. `by_tools` is for the MCP server."""
    connection.speak_for(*((agent, own_session(agent)) if by_tools else calling_agent(agent)))
    if sys.stdin and sys.stdin.isatty():  # some agents give their commands a terminal, with nobody at it
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    steps: NextSteps = ToolSteps() if by_tools else ShellSteps(f"{goodcall_command()} relay {agent}")
    if command[0] in ("answer", "request"):
        connection.answer_as_model(dict)
    if command[0] == "request":
        return _show_part(steps, command[1:])
    if command[0] == "answer":
        resume = _hand_back(steps, command[1:])
        if resume is None or not resume.command or resume.command[0] not in allowed:
            return EXIT_OK
        with contextlib.suppress(OSError):
            os.chdir(resume.folder)
        text_input.replay_standard_input(resume.input)
        return _run_job(steps, resume)
    if as_model or command[0] == "word":
        return _run_job(steps, Resume(command=command, folder=working_folder()))
    return _run(command, as_model=False)


def _run(command: list[str], *, as_model: bool) -> int:
    if command[0] == "word":
        return word_waiting(command[1:])
    args = parse(command)
    if not as_model:
        args.model, args.no_model = False, True
    status: int = args.run(args)
    return status


def _run_job(steps: NextSteps, resume: Resume) -> int:
    connection.answer_as_model(
        lambda: msgspec.to_builtins(msgspec.structs.replace(resume, input=text_input.standard_input_read()))
    )
    try:
        return _run(resume.command, as_model=True)
    except connection.AnswerWantedError as wanted:
        say(_as_text(steps, typed(wanted.request, JobRequest)))
        return EXIT_OK


def _hand_back(steps: NextSteps, arguments: list[str]) -> Resume | None:
    parser = argparse.ArgumentParser(prog="goodcall relay AGENT answer", description="Hand back an answer.")
    parser.add_argument("name", help="the request's name")
    parser.add_argument("file", nargs="?", default="-", help="the answer, if it is not on standard input")
    args = parser.parse_args(arguments)
    if not (answer := text_input.read_input(args.file)).strip():
        raise UsageError("the answer is empty. Give it on standard input, or name a file after the request")
    answered = call(JOB_ANSWER, AnswerParams(name=args.name, answer=answer))
    for note in answered.notes:
        say(note)
    if answered.resume is None and answered.command:
        say(f"If the job has not ended, go on with: {steps.again(answered.command)}")
    return answered.resume


def _show_part(steps: NextSteps, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="goodcall relay AGENT request", description="Print a request that is out.")
    parser.add_argument("name", help="the request's name")
    parser.add_argument("part", nargs="?", type=int, default=1, help="which part (default: 1)")
    parser.add_argument("--instructions", action="store_true", help="include them, though they were shown before")
    args = parser.parse_args(arguments)
    request = call(JOB_PART, PartParams(name=args.name, part=args.part, with_instructions=args.instructions))
    say(_as_text(steps, request))
    return EXIT_OK


def _as_text(steps: NextSteps, request: JobRequest) -> str:
    name, is_last = request.name, request.part == request.parts
    place = f"part {request.part} of {request.parts}" if request.parts > 1 else ""
    lines = [f"Request {name}: {'; '.join(filter(None, (request.purpose, request.progress, place)))}"]
    if request.repeats_instructions and request.part == 1:
        lines.append(f"Same instructions as before. If you no longer have them: {steps.instructions(name)}")
    lines += ["", request.text.rstrip("\n"), ""]
    if is_last:
        lines += ["End of the request. Answer it yourself, with:", steps.answer(name)]
    else:
        lines.append(f"Read the rest before you answer: {steps.part(name, request.part + 1)}")
    return "\n".join(lines)
