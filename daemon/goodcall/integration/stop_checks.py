"""The three advisory checks on an agent's last message: claim against call, outline quality, skipped activation."""

import json
import mmap
import os
import re

from goodcall.outline.lint import has_outline, lint

LONG_MESSAGE_WORDS = 250

_SKILL = r"(?:structured-gist|(?:goodcall-)?gist)"
_CLAIM = re.compile(
    rf"(?i)(?<!not )\b{_SKILL}(?: skill| mode)?[`*]{{0,2}}(?: is)?(?: now)? (?:active|loaded|activated)\b"
)
_FENCED = re.compile(r"(?ms)^```.*?(?:^```|\Z)")
# What the hosts record when the skill is really loaded: a Skill call's result, a typed command, Codex's preamble.
_CALL = re.compile(rf"(?:Launching skill: |<command-name>/|<skill>\\n<name>){_SKILL}\b".encode())
_HEADLESS_CODEX = re.compile(rb'"originator": ?"codex_exec"')


def advice(message: str, transcript: str) -> list[str]:
    """One line for each check that has something to say. Nothing in a headless run, or with no transcript."""
    try:
        with open(transcript, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as records:
            return _advice(message, records) if _is_interactive(records) else []
    except (OSError, ValueError):
        return []


def _advice(message: str, records: mmap.mmap) -> list[str]:
    lines = []
    outlined, claimed = has_outline(message), bool(_CLAIM.search(message))
    is_long = not outlined and len(_FENCED.sub("", message).split()) > LONG_MESSAGE_WORDS
    unbacked = (claimed or is_long) and not _skill_was_called(records)
    if claimed and unbacked:
        lines.append("goodcall: the agent said that the gist skill is active, but it never loaded it")
    if outlined and (violations := lint(message)):
        rules = ", ".join(dict.fromkeys(violation.rule for violation in violations))
        lines.append(f"goodcall: that outline breaks {rules}. First: {violations[0].message}")
    if is_long and unbacked:
        lines.append('goodcall: that was a long reply. Say "gist this" for an outline')
    return lines


def _is_interactive(records: mmap.mmap) -> bool:
    if declared := os.environ.get("CLAUDE_INTERACTIVE"):
        return declared == "1"
    if b'"session_meta"' in (head := records[:4096]):
        return not _HEADLESS_CODEX.search(head)
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "cli"


def _skill_was_called(records: mmap.mmap) -> bool:
    """The agent merely writing those words does not count: they must be in a record of the host's own."""
    position = 0
    while match := _CALL.search(records, position):
        end = records.find(b"\n", match.end())
        position = len(records) if end < 0 else end
        try:
            record = json.loads(records[records.rfind(b"\n", 0, match.start()) + 1 : position])
        except ValueError:
            continue
        if record.get("type") == "user" or (record.get("payload") or {}).get("role") == "user":
            return True
    return False
