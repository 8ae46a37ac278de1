"""Telling what a person typed from what their tools wrote in their name."""

import re

import msgspec

from goodcall.transcripts.resume_prompts import is_resume_prompt
from goodcall.turn import Span, Via


class Typed(msgspec.Struct, frozen=True):
    text: str
    via: Via = "prompt"
    pastes: tuple[Span, ...] = ()  # those that the host marked
    # A turn's id comes from its text, and the ledger and the stores go by id. So wherever a reader has come to take
    # other words from a record than the first release did, this holds the words that the first release took.
    id_text: str | None = None


INTERRUPTION = "[Request interrupted by user"

_MACHINE_TAG = re.compile(
    r"<(system[-_](?:reminder|instruction|message|notification)s?|ide_[a-z_]{1,30}|(?:local-)?command-[a-z]{1,20}"
    r"|bash-[a-z]{1,20}|[a-z]{1,20}[-_]notification|teammate-message|[a-z-]{1,30}-hook|ci-monitor-event"
    r"|create-pr-command|environment_context|user_(?:instructions|shell_command|action)|turn_aborted|skill"
    r"|recommended_plugins|session_context|state_snapshot|hook_context|persisted-output|user-memory-input)"
    r"(?:\s[^<>]{0,500})?>"
)
# Hosts keep adding wrappers. Theirs have compound names, which sets them apart from HTML that someone typed.
_ONE_ELEMENT = re.compile(r"\s*+<([a-z]{1,30}(?:[-_][a-z]{1,30}){1,5})(?:\s[^<>]{0,500})?>", re.IGNORECASE)
# A scheduler's wrapper has a plain name, as `<task>` in a typed prompt has, so its name or first field must tell.
_SCHEDULED = re.compile(r"<(?:heartbeat|automation|cron|wakeup|tick)[\s>]|<[a-z]{1,30}>\s*+<automation_id>")
_MACHINE_OPENINGS = (
    INTERRUPTION,
    "This session is being continued from a previous conversation",
    "Implement the following plan:",
    "PLEASE IMPLEMENT THIS PLAN:",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "Another Claude session sent a message",
    "Unknown skill:",
    "Unknown slash command:",
    "Unknown command: /",
    "The user wants to clarify these questions",
    "The following is the Codex agent",
    "Generate a file named AGENTS.md that serves as a contributor guide",
    "Read HEARTBEAT.md if it exists",
    "Execute the BMAD ",
    "Execute the story-automator",
    "# AGENTS.md instructions",
    "I ran the following shell command:",
    "Your task is to create a detailed summary of the conversation",
    '{"task_id":',
)
_MACHINE_TEXTS = frozenset(
    {
        "Tool loaded.",
        "Warmup",
        "Continue from where you left off.",
        "Continue from where you left off",
        "Implement the proposed plan.",
        "Implement the plan.",
        "Commit and push all changes",
        "System: Please continue.",
        "(no content)",
    }
)
_MACHINE_PATTERN = re.compile(
    r"(?>\[Image[^\]\n]{0,300}\]\s*+)++$"
    r"|\[SYSTEM [A-Z]{3,20}(?::| -) |<<[a-z]{1,20}(?:-[a-z]{1,20}){1,3}>>$"  # a plugin's label, a scheduler's token
    r"|(?:\d+ background agents? |Background agent \"[^\n]{0,200}\" |All background agents )(?:was|were) stopped"
    r"|Merge the remote branch \([^\n]{0,100}\) into your branch"
    r"|Review the (?:current code changes \(staged, unstaged|code changes against the base branch '"
    r"|code changes introduced by commit )"
    r"|You are the (?:fresh|next|replacement) [^\n.]{0,60}\b(?:agent|coordinator|orchestrator|worker|session)\b"
)
_SLASH_COMMAND = re.compile(r"/([A-Za-z][\w:-]{0,80})(?:\s++|$)")
# A sentence may start with one of these folders, which would otherwise look like a command.
_TOP_FOLDERS = frozenset({"api", "app", "bin", "dev", "etc", "home", "lib", "mnt", "opt", "src", "tmp", "usr", "var"})
_SETTINGS_COMMANDS = frozenset(
    {"add-dir", "cd", "color", "config", "effort", "export", "mcp", "model", "plugin", "rename", "resume", "theme"}
)
_PASTE_TAG = re.compile(r'<pasted_content( id="[^"\n]{0,80}")?>\n?')
_PROSE_WORDS = 3


def typed_text(text: str, via: Via = "prompt") -> Typed | None:
    """What a person typed of a message in the user's role, or None if they typed none of it."""
    text = text.strip()
    if text.startswith(("<command-name>", "<command-message>")):
        return command_arguments(between(text, "command-name") or "", between(text, "command-args") or "")
    bare = _without_machine_tags(text) if "<" in text else text
    if not bare or bare in _MACHINE_TEXTS or bare.startswith(_MACHINE_OPENINGS) or _MACHINE_PATTERN.match(bare):
        return None
    if is_resume_prompt(bare) or (_SCHEDULED.match(bare) and bare.endswith(">")):
        return None
    if _is_only_wrappers(bare):
        return None
    command = _SLASH_COMMAND.match(bare) if via in ("prompt", "queue_only", "queued_attachment") else None
    if command and (command[1] not in _TOP_FOLDERS or command.end() == len(bare)):
        return command_arguments(command[1], bare[command.end() :])
    return _with_marked_pastes(bare, "after_wrapper" if via == "prompt" and not text.startswith(bare) else via)


def typed_answer(answer: str, offered: set[str], *, takes_several: bool) -> Typed | None:
    """An answer to the agent's question, without the options that the user only picked."""
    for label in sorted(offered, key=answer.find) if takes_several else ():
        answer = answer.removeprefix(f"{label}, ")
    return None if answer in offered else typed_text(answer, "question_answer")


def joined(parts: list[Typed]) -> Typed:
    """Several things typed for one message, such as comments and a request, as one turn."""
    text, pastes = "", []
    for part in parts:
        text += "\n\n" if text else ""
        pastes += [(len(text) + start, len(text) + end) for start, end in part.pastes]
        text += part.text
    return Typed(text, parts[-1].via, tuple(pastes))


def between(text: str, tag: str) -> str | None:
    """What lies between the first `<tag>` and the last `</tag>`."""
    inside, closed, _ = text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")
    return inside.strip() if closed else None


def _is_only_wrappers(text: str) -> bool:
    position = 0
    while (element := _ONE_ELEMENT.match(text, position)) and element[1] != "pasted_content":
        closing = f"</{element[1]}>"
        if text.endswith(closing):
            return True
        if (end := text.find(closing, element.end())) < 0:
            break
        position = end + len(closing)
    return False


def _without_machine_tags(text: str) -> str:
    """Removes closed elements that start a line or end the text. A tag that a sentence mentions stays."""
    kept: list[str] = []
    unclosed: set[str] = set()
    position = searched = 0
    while opening := _MACHINE_TAG.search(text, searched):
        searched, closing = opening.end(), f"</{opening[1]}>"
        end = -1 if closing in unclosed else text.find(closing, searched)
        if end < 0:
            if opening.start() == 0 and text[searched : searched + 1] != " ":
                return ""  # a wrapper that was cut short
            unclosed.add(closing)
            continue
        searched = end + len(closing)
        before = text[max(position, opening.start() - 40) : opening.start()].rstrip(" \t")
        if not before or before.endswith("\n") or searched == len(text):
            if opening[1].endswith("notification") or opening[1] == "teammate-message":
                return "\n".join(filter(None, [*kept, text[position : opening.start()].strip()]))  # a trailer follows
            kept.append(text[position : opening.start()].strip())
            position = searched
    return "\n".join(filter(None, [*kept, text[position:].strip()]))


def command_arguments(name: str, arguments: str) -> Typed | None:
    """A command's arguments, if they are prose and not just flags, paths or a setting."""
    if name.lstrip("/") in _SETTINGS_COMMANDS:
        return None
    words = sum(word.strip(".,!?:;\"'()").replace("'", "").isalpha() for word in arguments.split())
    unspaced_letters = sum("\u3040" <= letter <= "\u9fff" for letter in arguments[:100])
    return _with_marked_pastes(arguments, "command_args") if words + unspaced_letters // 2 >= _PROSE_WORDS else None


def _with_marked_pastes(text: str, via: Via) -> Typed:
    pieces: list[str] = []
    pastes: list[Span] = []
    position = length = 0
    while opening := _PASTE_TAG.search(text, position):
        closing = f"</pasted_content{opening[1] or ''}>"
        end = text.find(closing, opening.end())
        end = len(text) if end < 0 else end
        before, pasted = text[position : opening.start()], text[opening.end() : end].removesuffix("\n")
        pieces += [before, pasted]
        pastes.append((length + len(before), length + len(before) + len(pasted)))
        length, position = pastes[-1][1], end + len(closing)
    return Typed("".join([*pieces, text[position:]]), via, tuple(pastes))
