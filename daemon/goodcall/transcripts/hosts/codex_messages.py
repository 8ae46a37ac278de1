"""What a person typed of a Codex user message, which the editor extension and the app wrap in context of their own."""

import html
import re
from collections.abc import Callable, Iterable, Iterator

import msgspec

from goodcall.transcripts.hosts.codex_prompts import Template, typed_arguments
from goodcall.transcripts.records import as_dict, as_text, dicts_in, parse
from goodcall.transcripts.wrappers import Typed, between, joined, typed_text

_EDITOR_HEADINGS = ("# Context from my IDE setup", "# Files mentioned by", "# In app browser", "# Review findings")
_REQUEST_HEADING = re.compile(r"## My request(?: for Codex)?:")
_CONTEXT_OPENING = re.compile(r"##? [^\n]{1,80}:(?:\n|$)|## My request|<|The attached pasted text")
_CONTEXT_HEADING = re.compile(
    r"# (?:(?:Diff|Browser) comments|Response annotations|Selected text|Files pasted by the user|Chrome tabs):\n"
)
_SECTION = re.compile(r"^(?=# [A-Z][^\n]{0,60}:$|<in-app-browser-context)", re.MULTILINE)
_COMMENT_HEADING = re.compile(r"^## (?:User Comment|Comment|Requested annotation) \d+[^\n]*+", re.MULTILINE)
_COMMENT = re.compile(r"^Comment:", re.MULTILINE)
_IMAGE_NOTE = re.compile(r"^(?:The next image (?:shows|is untrusted|was attached) |</?image\b)[^\n]*+", re.MULTILINE)
_SCHEDULED_RUN = re.compile(r"Automation: [^\n]*+\nAutomation ID: ")
_ANSWERS = "send_user_message_question_reply"


def typed_in(message: str, options: Callable[[], set[str]], templates: Callable[[], Iterable[Template]]) -> list[Typed]:
    """The turns in one message. `options` are those that the agent has offered, and `templates` the user's prompts."""
    message = message.strip()
    if _SCHEDULED_RUN.match(message):
        return []
    context, request = _split(message)
    parts = [typed_text(comment, "after_wrapper") for comment in _comments(context)]
    if f"<{_ANSWERS}>" in request and (answers := between(request, _ANSWERS)) and parse(answers):
        parts += (typed_text(answer, "question_answer") for answer in _typed_answers(answers, options()))
        request = request.partition(f"<{_ANSWERS}>")[0] + request.rpartition(f"</{_ANSWERS}>")[2]
    parts.append(_request(request.strip(), request != message, templates))
    found = [part for part in parts if part]
    earlier = _first_reading(message)
    if found and earlier:
        return [msgspec.structs.replace(joined(found), id_text=earlier.text)]
    return [joined(found)] if found and context else found


def _first_reading(message: str) -> Typed | None:
    """The message as the first release read it, which its id still comes from."""
    if not message.startswith(_EDITOR_HEADINGS):
        return typed_text(message)
    heading = _REQUEST_HEADING.search(message)
    return typed_text(message[heading.end() :], "after_wrapper") if heading else None


def _split(message: str) -> tuple[str, str]:
    """The client's context, and the request after it. Selected text may hold the heading, so the last one counts."""
    is_known = message.startswith(_EDITOR_HEADINGS) or _CONTEXT_HEADING.match(message)
    found = _REQUEST_HEADING.finditer(message) if is_known or _CONTEXT_OPENING.match(message) else iter(())
    headings = [it for it in found if is_known or message[it.start() - 1 : it.start()] in ("", "\n")]
    if headings:
        return message[: headings[-1].end()], _IMAGE_NOTE.sub("", message[headings[-1].end() :])
    return (message, "") if is_known else ("", message)


def _comments(context: str) -> Iterator[str]:
    """What the user wrote on a diff, a page or a passage of the agent's."""
    for section in _SECTION.split(_REQUEST_HEADING.sub("", context)):
        if section.startswith(("# Diff comments:", "# Browser comments:")):
            for block in _COMMENT_HEADING.split(section)[1:]:
                yield from _COMMENT.split(block, maxsplit=1)[1:]
        elif section.startswith("# Response annotations:"):
            for annotation in dicts_in(parse(between(section, "response-annotations") or "")):
                yield as_text(annotation.get("annotation") or annotation.get("comment"))


def _typed_answers(answers: str, options: set[str]) -> Iterator[str]:
    parsed = parse(answers)
    for reply in dicts_in(parsed) or [as_dict(parsed)]:
        if (answer := as_text(reply.get("answer")).strip()) not in options:
            yield answer


def _request(request: str, was_wrapped: bool, templates: Callable[[], Iterable[Template]]) -> Typed | None:
    if request.startswith("<realtime_delegation>"):
        is_hang_up = between(request, "source") == "transcript_tail_flush"  # the client's own closing note
        return None if is_hang_up else typed_text(html.unescape(between(request, "input") or ""), "spoken")
    is_expanded, arguments = typed_arguments(request, templates())
    return arguments if is_expanded else typed_text(request, "after_wrapper" if was_wrapped else "prompt")
