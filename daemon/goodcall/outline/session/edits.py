"""The edits that succeeded, as files of the project."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from goodcall.transcripts.activity import Activity, ToolCall
from goodcall.transcripts.repository import Commit
from goodcall.transcripts.shell import commands, was_refused
from goodcall.turn import Turn

_AGENTS_OWN = re.compile(
    r"/\.claude/(?:plans|projects|teams|tasks)/|/\.gemini/(?:tmp|antigravity)|/\.codex/memories/"
    r"|/\.copilot/session-state/|/\.(?:cursor|opencode|qwen)/plans/|/\.cursor/projects/"
)
_SCRATCH = ("/tmp/", "/private/tmp/", "/var/folders/")
_HOME = re.compile(r"^/(?:home|Users)/[^/]++")
_WORKTREE = re.compile(r"^\.?(?:claude/)?worktrees/[^/]++/")
_PATCH_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File: ")
_PATCHED_FILE = re.compile(r"^[AM] (/\S{1,400})$", re.MULTILINE)
_OLD_KEYS = ("old_string", "TargetContent")
_NEW_KEYS = ("new_string", "content", "new_source", "CodeContent", "ReplacementContent")


@dataclass(frozen=True)
class FileEdit:
    at: int
    path: str  # relative to the working folder, if it lies inside
    old: str = ""
    new: str = ""
    action: str = "Update"  # or Add or Delete

    @property
    def size(self) -> int:
        return max(1, len(set(self.old.split("\n")) ^ set(self.new.split("\n"))))


def find_edits(items: Sequence[Activity], commits: Sequence[Commit]) -> list[FileEdit]:
    """A file that was committed without an edit in sight was changed by a subagent or a command, and counts too."""
    folders = sorted({item.cwd.rstrip("/") + "/" for item in items if isinstance(item, Turn) and item.cwd}, key=len)
    edits = [
        FileEdit(at, path, *change)
        for at, item in enumerate(items)
        if isinstance(item, ToolCall) and item.kind == "edit" and _succeeded(item)
        for recorded, *change in _changes(item)
        if (path := _project_path(recorded, folders))
    ]
    edits += (
        FileEdit(at, path, action="Delete")
        for at, item in enumerate(items)
        if isinstance(item, ToolCall) and item.ok
        for removed in _removed_with_git(item)
        if (path := _project_path(removed, folders))
    )
    # A path given to git may be relative to any folder.
    seen = {"/".join(parts[i:]) for parts in (edit.path.split("/") for edit in edits) for i in range(len(parts))}
    unseen = (FileEdit(commit.at, path) for commit in commits for path in commit.paths if path not in seen)
    return sorted([*edits, *unseen], key=lambda edit: edit.at)


def _removed_with_git(call: ToolCall) -> Iterator[str]:
    for words in commands(call):
        if words[:2] == ["git", "rm"] and {"--cached", "--dry-run", "-n"}.isdisjoint(words):
            yield from (word for word in words[2:] if re.fullmatch(r"[\w./][\w./@+-]++", word))


def _succeeded(call: ToolCall) -> bool:
    return call.ok or (call.ok is None and bool(call.output) and not was_refused(call))


def _project_path(path: str, folders: list[str]) -> str | None:
    path = path.replace("\\", "/")
    if _AGENTS_OWN.search(path):
        return None
    if folder := next((folder for folder in folders if path.startswith(folder)), None):
        return _WORKTREE.sub("", path.removeprefix(folder))
    return None if folders and path.startswith(_SCRATCH) else _HOME.sub("~", path)


def _changes(call: ToolCall) -> Iterator[tuple[str, str, str, str]]:
    """Each file's path, old text, new text and action."""
    patch = str(call.input.get("input", ""))
    pieces = _PATCH_HEADER.split(patch if patch.startswith("***") else patch.replace("\\n", "\n"))
    patched = {body.partition("\n")[0]: (action, body) for action, body in zip(pieces[1::2], pieces[2::2], strict=True)}
    listed = _PATCHED_FILE.findall(call.output) if call.name == "apply_patch" else []
    for path in (*call.paths, *(each for each in listed if not any(map(each.endswith, call.paths)))):
        if path in patched:
            action, body = patched[path]
            old, new = ("\n".join(line[1:] for line in body.split("\n") if line[:1] == sign) for sign in "-+")
            yield path, old, new, action
        else:
            old, new = ("".join(str(call.input.get(key, "")) for key in keys) for keys in (_OLD_KEYS, _NEW_KEYS))
            yield path, old, new, "Add" if re.search(r"(?i)\bcreated\b", call.output[:40]) else "Update"
