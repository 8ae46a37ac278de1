"""Claude Code."""

import os
from collections.abc import Iterator

import msgspec
from msgspec import Raw

from goodcall.transcripts.cursor import RecordPlace
from goodcall.transcripts.events import Event, PullRequest, ToolCall, ToolKind, block_events, option_labels, tool_call
from goodcall.transcripts.hosts.base import ABSENT, Reader
from goodcall.transcripts.hosts.claude_programs import is_observer_folder, is_opened_by_program
from goodcall.transcripts.hosts.claude_queue import PromptQueue
from goodcall.transcripts.records import Json, ShapeError, as_dict, as_text, dicts_in, parse, text_of, utc_time
from goodcall.transcripts.wrappers import INTERRUPTION, Typed, typed_answer, typed_text
from goodcall.turn import Via

_TOOLS: dict[str, ToolKind] = {
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), "edit"),
    **dict.fromkeys(("Bash", "PowerShell"), "shell"),
    **dict.fromkeys(("Grep", "Glob", "WebSearch", "WebFetch"), "search"),
    **dict.fromkeys(("TodoWrite", "TaskCreate", "TaskUpdate"), "todo"),
    **dict.fromkeys(("Task", "Agent"), "delegate"),
    "Read": "read",
    "ExitPlanMode": "plan",
    "AskUserQuestion": "question",
}
_HEADLESS = frozenset({"sdk-cli", "sdk-py", "mcp", "claude-code-github-action"})
_CLOUDS = {"msg_bdrk_": "amazon-bedrock", "msg_vrtx_": "google-vertex"}  # by how their message ids start
_OWN_NOTICE = "<synthetic>"  # the model that Claude Code names for what it says itself
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")
_REFUSALS = ("The user doesn't want to", "Permission for this tool use was denied")


class _Block(msgspec.Struct, gc=False):
    type: str
    text: Raw = ABSENT
    name: str = ""
    is_error: bool | None = None
    content: Raw = ABSENT


class _Message(msgspec.Struct, gc=False):
    content: str | list[_Block]
    id: str | None = None
    model: str | None = None
    role: str | None = None
    stop_reason: str | None = None


class _Origin(msgspec.Struct, gc=False):
    kind: str = "human"


class _Attachment(msgspec.Struct, gc=False, rename="camel"):
    type: str = ""
    prompt: Raw = ABSENT
    command_mode: str | None = None
    is_meta: bool | None = None
    origin: _Origin | str | None = None


class _ToolOutcome(msgspec.Struct, gc=False):
    questions: Raw = ABSENT
    answers: Raw = ABSENT
    annotations: Raw = ABSENT


class _Record(msgspec.Struct, gc=False, rename="camel"):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    timestamp: str | None = None
    session_id: str | None = None
    cwd: str | None = None
    git_branch: str | None = None
    entrypoint: str | None = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    origin: _Origin | str | None = None
    prompt_source: str | None = None
    scheduled_task_id: Raw = ABSENT
    plan_content: Raw = ABSENT
    message: _Message | None = None
    attachment: _Attachment | None = None
    tool_use_result: _ToolOutcome | list[Raw] | str | float | bool | None = None
    user_feedback: str | None = None
    operation: str = ""
    content: Raw = ABSENT


class ClaudeCodeReader(Reader[_Record]):
    host = "claude-code"
    known_types = frozenset({"user", "assistant", "attachment", "queue-operation"})
    decoder = msgspec.json.Decoder(_Record)
    _agent_finished = False

    @property
    def _queue(self) -> PromptQueue:
        """Not kept, since a cycle would hold each batch's turns in memory until the next collection."""
        return PromptQueue(self)

    @staticmethod
    def recognizes(record: Json) -> bool:
        kind = as_text(record.get("type"))
        if kind in ("user", "assistant") and isinstance(record.get("message"), dict):
            return True
        in_session = "sessionId" in record and "messageId" not in record
        return bool(kind) and (in_session or kind == "file-history-snapshot" or "leafUuid" in record)

    @staticmethod
    def ignores(path: str) -> bool:
        folder, name = os.path.split(path)
        return name.startswith("agent-") or "subagents" in folder.split(os.sep)[-3:]

    def take(self, record: _Record, place: RecordPlace) -> None:
        kind, context = record.type, self.context
        if kind == "progress" or record.is_sidechain:
            return
        if record.cwd:
            context.cwd, context.branch = record.cwd, record.git_branch or None
        if record.entrypoint:  # a headless session may be resumed by a person, and the other way round
            context.automated = record.entrypoint in _HEADLESS or (
                record.entrypoint == "sdk-ts" and bool(context.driven)
            )
        if context.cwd and is_observer_folder(context.cwd):
            context.automated = True
        context.session = record.session_id or context.session
        if kind == "assistant":
            self._take_reply(record, place)
        elif kind == "user":
            self._take_user_role(record, place[2])
        elif kind == "attachment" and record.attachment and record.attachment.type == "queued_command":
            self._take_queued_command(record, record.attachment, place[2])
        elif kind == "queue-operation":
            self._queue.apply(record.operation, text_of(parse(record.content)), utc_time(record.timestamp), place)
        elif kind == "system" and record.subtype == "turn_duration":
            self._queue.turn_ended()
        elif kind == "system" and record.subtype == "scheduled_task_fire":
            context.fired = record.uuid

    def reach_end(self, final: bool) -> None:
        if final and self._agent_finished:
            self._queue.turn_ended()
        self._queue.reach_end(final)

    def events(self, record: Json) -> Iterator[Event]:
        kind, message = record.get("type"), as_dict(record.get("message"))
        if record.get("isSidechain") or record.get("isApiErrorMessage") or message.get("model") == _OWN_NOTICE:
            return
        if kind == "pr-link":
            yield PullRequest(as_text(record.get("prUrl")))
        elif plan := as_text(record.get("planContent")):  # approved in an earlier session, whose context was cleared
            call = tool_call(record.get("uuid"), "ExitPlanMode", {"plan": plan}, _TOOLS)
            yield msgspec.structs.replace(call, ok=True)
        elif kind in ("user", "assistant"):
            yield from block_events(message.get("content"), _TOOLS, by_agent=kind == "assistant")

    def _take_reply(self, record: _Record, place: RecordPlace) -> None:
        if record.message is None:
            raise ShapeError("no message")
        self.note_provider(_provider_of(record.message))
        if self.context.queued:
            self._queue.agent_spoke(record.timestamp or "")
            self._agent_finished = record.message.stop_reason == "end_turn"
        content = record.message.content
        for block in [_Block("text")] if isinstance(content, str) else content:
            if block.type == "tool_use":
                self.note_action(place)
                self.context.question = place if block.name == "ExitPlanMode" else None
                if block.name in _SCHEDULERS:
                    self._note_scheduled(place)
            elif block.type == "text" and not record.is_api_error_message:
                self.note_words(place)

    def _take_user_role(self, record: _Record, line: int) -> None:
        if record.message is None or record.message.role != "user":
            raise ShapeError("no message in the user's role")
        content = record.message.content
        is_scheduled = record.scheduled_task_id or (record.parent_uuid and record.parent_uuid == self.context.fired)
        if is_scheduled or record.is_meta or record.prompt_source == "system" or not _from_person(record.origin):
            self._take_machine_prompt(content, scheduled=bool(is_scheduled))
        elif record.is_compact_summary or record.plan_content:
            return
        elif isinstance(content, str):
            self._take_prompt(record, [content], line)
        else:
            self._take_blocks(record, content, line)

    def _take_blocks(self, record: _Record, content: list[_Block], line: int) -> None:
        texts, beside_result = [], False
        for block in content:
            if block.type == "tool_result":
                beside_result = True
                if block.is_error:
                    self._add(record, self._refusal_reason(record, block), line)
            elif block.type == "text":
                texts.append(_required_text(block.text))
        if not beside_result:
            self._take_prompt(record, texts, line)
            return
        if texts:
            self._add(record, _joined(texts, "approval_note"), line)
        if isinstance(record.tool_use_result, _ToolOutcome) and record.tool_use_result.answers:
            for answer in _typed_answers(record.tool_use_result):
                self._add(record, answer, line)

    def _take_machine_prompt(self, content: str | list[_Block], *, scheduled: bool) -> None:
        """Takes a program's prompt out of the queue, where nothing told it from a typed one."""
        if scheduled or self.context.queued:
            text = content if isinstance(content, str) else "\n".join(as_text(parse(block.text)) for block in content)
            self._queue.discard(text, recurs=scheduled)
        if scheduled:
            self.note_other_prompt()

    def _note_scheduled(self, place: RecordPlace) -> None:
        for event in self.events(self.record_at(place)):
            if isinstance(event, ToolCall) and event.name in _SCHEDULERS:
                self._queue.expect(as_text(event.input.get("prompt")))

    def _take_prompt(self, record: _Record, texts: list[str], line: int) -> None:
        context, typed = self.context, _joined(texts, "prompt")
        if typed and record.entrypoint == "sdk-ts" and context.driven is None:
            context.automated = context.driven = is_opened_by_program(typed.text, context.cwd or "")
        if typed is None and texts and texts[0].startswith(INTERRUPTION):
            self.context.replaying = True
        elif typed and record.prompt_source != "suggestion_accepted":
            waiting = len(self.context.queued)
            is_new = self._queue.deliver(typed)
            if len(self.context.queued) == waiting:
                self._queue.moved_on()
            self._add(record, typed if is_new else None, line)
        else:
            self.note_other_prompt()

    def _take_queued_command(self, record: _Record, attachment: _Attachment, line: int) -> None:
        prompt = text_of(parse(attachment.prompt))
        if attachment.command_mode not in (None, "prompt") or attachment.is_meta or not _from_person(attachment.origin):
            self._queue.discard(prompt)
        elif (typed := typed_text(prompt, "queued_attachment")) and self._queue.deliver(typed):
            self._add(record, typed, line)

    def _refusal_reason(self, record: _Record, result: _Block) -> Typed | None:
        output = text_of(parse(result.content))
        reason = output.partition("the user said:\n")[2] if output.startswith(_REFUSALS) else ""
        via: Via = "plan_rejection" if self.context.question else "tool_rejection"
        return typed_text(record.user_feedback or reason.partition("\n\nNote: The user's next message")[0], via)

    def _add(self, record: _Record, typed: Typed | None, line: int) -> None:
        if typed is None:
            return
        # A prompt sent again after a rewind has the same parent. One cut off before any reply keeps its spot too.
        context = self.context
        if not (context.replaying and context.move.answered):
            context.exchange = record.parent_uuid or record.uuid
        context.replaying = False
        self.add_turn(
            typed, line, record.timestamp, anchor=context.exchange and f"{context.session} {context.exchange}"
        )


def _provider_of(reply: _Message) -> str | None:
    if not reply.model or reply.model == _OWN_NOTICE:
        return None
    return _CLOUDS.get((reply.id or "")[:9]) or ("anthropic" if reply.model.startswith("claude-") else "other")


def _from_person(origin: _Origin | str | None) -> bool:
    return origin is None or (origin if isinstance(origin, str) else origin.kind) == "human"


def _required_text(raw: Raw) -> str:
    if not isinstance(text := parse(raw), str):
        raise ShapeError("a text block without text")
    return text


def _joined(texts: list[str], via: Via) -> Typed | None:
    """The typed blocks of one message. An editor's context comes as a block of its own."""
    kept = [text for text in texts if typed_text(text, via)] if len(texts) > 1 else texts
    return typed_text("\n".join(kept), via)


def _typed_answers(outcome: _ToolOutcome) -> Iterator[Typed | None]:
    """Answers and notes in the user's words."""
    questions = dicts_in(parse(outcome.questions))
    offered = option_labels({"questions": questions})
    several = {as_text(question.get("question")) for question in questions if question.get("multiSelect")}
    for asked, answer in as_dict(parse(outcome.answers)).items() if questions else ():
        yield typed_answer(as_text(answer), offered, takes_several=asked in several)
    for annotation in as_dict(parse(outcome.annotations)).values():
        yield typed_text(as_text(as_dict(annotation).get("notes")), "question_answer")
