"""What an agent says and does, in terms that hold for every host."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

import msgspec

from goodcall.transcripts.records import Json, as_dict, as_list, as_text, dicts_in, text_of

ToolKind = Literal["edit", "shell", "read", "search", "plan", "todo", "question", "delegate", "other"]

MOVE_ACTIONS = 8
PATCHED_FILE = re.compile(r"\*\*\* (?:Add|Update|Delete) File: ([^\n\\\"]{1,1000})")
_MOVE_CHARACTERS = 1500
_ACTION_CHARACTERS = 160
_EXIT_CODE = r'(?:exited with code |[Ee]xit [Cc]ode: |"exit_code": ?)(-?\d{1,5})'


class AgentText(msgspec.Struct, frozen=True):
    text: str
    line: int = 0


class Task(msgspec.Struct, frozen=True):
    text: str
    status: str  # the host's own word, usually pending, in_progress or completed


class ToolCall(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    name: str  # as the host calls it
    kind: ToolKind
    input: Json
    paths: tuple[str, ...] = ()  # the files edited or read
    command: str = ""  # for "shell"
    text: str = ""  # the plan proposed or the questions asked, as the user saw them
    tasks: tuple[Task, ...] = ()  # for "todo"
    ok: bool | None = None  # None where the transcript does not say
    output: str = ""
    line: int = 0


class ToolResult(msgspec.Struct, frozen=True):
    id: str
    ok: bool | None
    output: str


class PullRequest(msgspec.Struct, frozen=True):
    url: str
    line: int = 0


Event = AgentText | ToolCall | ToolResult | PullRequest


def tool_call(call_id: object, name: object, arguments: object, kinds: Mapping[str, ToolKind]) -> ToolCall:
    """Describes a call. Hosts name their tools freely, but their arguments much alike."""
    kind = kinds.get(as_text(name), "other")
    named = {key.lower().replace("_", ""): value for key, value in as_dict(arguments).items()}
    path = _first_text(named, "filepath", "notebookpath", "targetfile", "absolutepath", "path")
    patched = PATCHED_FILE.findall(_first_text(named, "patchtext", "patch", "input")) if kind == "edit" else []
    return ToolCall(
        id=as_text(call_id),
        name=as_text(name),
        kind=kind,
        input=as_dict(arguments),
        paths=(path,) if path and kind in ("edit", "read") else tuple(dict.fromkeys(patched)),
        command=_command(named) if kind == "shell" else "",
        text=(as_text(named.get("plan")) or _questions(named)) if kind in ("plan", "question") else "",
        tasks=_tasks(named) if kind == "todo" else (),
    )


def option_labels(arguments: object) -> set[str]:
    """The answers that a question tool offered. One that the user picked is in the agent's words."""
    questions = dicts_in(as_dict(arguments).get("questions"))
    options = (option for question in questions for option in as_list(question.get("options")))
    return {as_text(option) or as_text(as_dict(option).get("label")) for option in options}


def block_events(content: object, kinds: Mapping[str, ToolKind], *, by_agent: bool) -> Iterator[Event]:
    """The events in a message that is made of blocks, as Anthropic's API has them."""
    if by_agent and (words := text_of(content)):
        yield AgentText(words)
    for block in dicts_in(content):
        if block.get("type") == "tool_use":
            yield tool_call(block.get("id"), block.get("name"), block.get("input"), kinds)
        elif block.get("type") == "tool_result":
            pieces = dicts_in(block.get("content"))
            ok = not block.get("is_error") and all(piece.get("success", True) for piece in pieces)
            output = text_of(block.get("content")) or "\n".join(as_text(piece.get("result")) for piece in pieces)
            yield ToolResult(as_text(block.get("tool_use_id")), ok, output)


def succeeded(output: str) -> bool | None:
    """Tells from a call's output whether it worked, for hosts that record that nowhere else."""
    if code := re.search(_EXIT_CODE, output):
        return int(code[1]) == 0
    if output.startswith(("aborted by user", "apply_patch verification failed", "Script failed")):
        return False
    return True if output.startswith(("Success.", "Script completed")) or "completed successfully" in output else None


def said_and_done(events: Iterable[Event]) -> tuple[str, tuple[str, ...]]:
    """All the prose in `events`, and their last actions in short."""
    passages: list[str] = []
    actions: dict[object, str] = {}
    for number, event in enumerate(events):
        if isinstance(event, ToolCall):
            actions[event.id or number] = _action(event)
        if isinstance(event, AgentText | ToolCall) and (text := event.text.strip()) and text not in passages:
            passages.append(text)
    return "\n\n".join(passages), tuple(actions.values())[-MOVE_ACTIONS:]


def ending(words: str) -> str:
    """The last of `words`. Starts at a space, because a secret cut in two would get past redaction."""
    if len(words) <= _MOVE_CHARACTERS:
        return words
    return words[-_MOVE_CHARACTERS:].split(maxsplit=1)[-1]


def _action(call: ToolCall) -> str:
    detail = call.command or " ".join(call.paths) or _first_text(call.input, "pattern", "query", "description", "url")
    action = " ".join(f"{call.name} {detail[: 4 * _ACTION_CHARACTERS]}".split())
    return action if len(action) <= _ACTION_CHARACTERS else action[:_ACTION_CHARACTERS].rsplit(" ", 1)[0] + " …"


def _first_text(arguments: Json, *keys: str) -> str:
    return next(filter(None, (as_text(arguments.get(key)) for key in keys)), "")


def _command(arguments: Json) -> str:
    if words := [as_text(word) for word in as_list(arguments.get("command"))]:
        return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else " ".join(words)
    several = "\n".join(map(as_text, as_list(arguments.get("commands"))))
    return several or _first_text(arguments, "command", "cmd", "commandline")


def _questions(arguments: Json) -> str:
    lines = []
    for question in dicts_in(arguments.get("questions")):
        lines.append(_first_text(question, "question", "title"))
        lines += [f"- {as_text(option.get('label'))}" for option in dicts_in(question.get("options"))]
    return "\n".join(lines) or _first_text(arguments, "message", "question")


def _tasks(arguments: Json) -> tuple[Task, ...]:
    items = dicts_in(arguments.get("todos") or arguments.get("plan")) or [arguments]
    return tuple(
        Task(text, as_text(item.get("status")) or "pending")
        for item in items
        if (text := _first_text(item, "content", "step", "subject", "description"))
    )
