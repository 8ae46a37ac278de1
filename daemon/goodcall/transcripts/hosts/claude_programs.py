"""Telling a program's Claude Code session from a person's, where both come through the TypeScript SDK.

Editors and apps that people type into use that SDK too, so its entry point alone proves nothing.
"""

import re

_PLUGIN_FOLDER = re.compile(r"/\.claude-[\w-]++(?:/|$)|/\.claude/plugins/")
_INSTRUCTIONS = re.compile(
    r"\A(?:You are (?:an?|the|now) |Your (?:task|job|role) is |Hello [\w -]{1,30} agent\b"
    r"|(?:Summari[sz]e|Analy[sz]e|Classify|Extract|Evaluate|Generate)\b[^\n]{0,80}\b(?:conversation|session|transcript))"
    r"|^<(?!pasted_content)[a-z]{1,30}(?:_[a-z]{1,30}){1,5}>$"
    r"|\b(?:Respond|Reply|Return|Output) (?:with )?(?i:only) (?:with |in )?(?:valid |an? |the )?(?:JSON|XML)",
    re.MULTILINE,
)


def is_observer_folder(cwd: str) -> bool:
    """Whether claude-mem's note-taker runs here. Its older sessions name no entry point."""
    return cwd.endswith("/observer-sessions")


def is_opened_by_program(prompt: str, cwd: str) -> bool:
    """Whether a session runs in a plugin's own folder, or opens as a program instructs a model."""
    return bool((_PLUGIN_FOLDER.search(cwd) and "worktree" not in cwd) or _INSTRUCTIONS.search(prompt))
