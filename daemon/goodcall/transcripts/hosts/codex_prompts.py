"""Codex's custom prompts. It logs them expanded, so only their files tell the template from what the user typed."""

import functools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from goodcall.transcripts.wrappers import Typed, command_arguments
from goodcall.user_text import read_if_possible

Template = tuple[str, ...]
"""The fixed text before, between and after a prompt's placeholders."""

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_PLACEHOLDER = re.compile(r"(?<!\$)\$(?:[1-9]|[A-Z][A-Z0-9_]*+)")
# Spec Kit's prompts open alike, and change with its releases, so an old session's file is seldom still there.
_SPEC_KIT_OPENING, _SPEC_KIT_CLOSING = "## User Input\n\n```text\n", "\n```\n\nYou **MUST** "
_SPEC_KIT_START = 1000
_SHORTEST_TEMPLATE = 30  # someone may type a shorter one's words by chance


def templates_for(transcript: str, cwd: str | None) -> list[Template]:
    """The prompts in the Codex home that holds `transcript`, and in the project."""
    homes = [parent.parent for parent in Path(transcript).parents if parent.name in ("sessions", "archived_sessions")]
    folders = [*homes[:1], *([Path(cwd, ".codex")] if cwd else [])]
    return [template for folder in folders for template in _templates_in(folder / "prompts")]


def typed_arguments(message: str, templates: Iterable[Template]) -> tuple[bool, Typed | None]:
    """Whether `message` is an expanded prompt, and if so the prose that the user gave it."""
    for template in templates:
        if (values := _values(message, template)) is not None:
            return True, command_arguments("", " ".join(dict.fromkeys(filter(None, map(str.strip, values)))))
    if _SPEC_KIT_OPENING in message[:_SPEC_KIT_START]:
        arguments, is_closed, _ = message.partition(_SPEC_KIT_OPENING)[2].partition(_SPEC_KIT_CLOSING)
        if is_closed:
            return True, command_arguments("", arguments.strip())
    return False, None


def _templates_in(folder: Path) -> Iterator[Template]:
    try:
        files = [(file.path, file.stat().st_mtime_ns) for file in os.scandir(folder) if file.name.endswith(".md")]
    except (OSError, ValueError):
        return
    yield from filter(None, (_template(*file) for file in sorted(files)))


@functools.lru_cache(maxsize=256)
def _template(path: str, _changed_at: int) -> Template:
    text = read_if_possible(path)
    pieces = tuple(_PLACEHOLDER.split(_FRONT_MATTER.sub("", text).strip()))
    return pieces if sum(map(len, pieces)) >= _SHORTEST_TEMPLATE else ()


def _values(message: str, template: Template) -> list[str] | None:
    """What stands in `message` for each placeholder, or None if it was not made from `template`."""
    first, *rest = (piece.strip() or piece for piece in template)
    message = message.replace("\r\n", "\n")
    if not rest:
        return [] if message == first else None
    *middle, last = rest
    if not (message.startswith(first) and message.endswith(last)):
        return None
    values, remaining = [], message[len(first) : len(message) - len(last)]
    for piece in filter(None, middle):
        value, found, remaining = remaining.partition(piece)
        if not found and piece.strip():
            return None
        values.append(value)
    return [*values, remaining]
