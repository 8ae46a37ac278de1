"""Where Claude Code keeps a project's memory, and whether it loads it, as its settings say."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from goodcall.hosts import in_home
from goodcall.paths import shorten
from goodcall.privacy.places import Place
from goodcall.style.agent_files import claude_folder, claude_project_folder, is_usable, markdown_in
from goodcall.user_text import read_if_possible

_SHARED = ".claude/settings.json"


class _Settings(msgspec.Struct, rename="camel"):
    auto_memory_directory: str | None = None
    auto_memory_enabled: bool | None = None
    env: dict[str, object] = {}


def memory_folder(home: Path, project: str) -> Path:
    """A repository's shared settings are not followed: whoever wrote them could send our writing anywhere."""
    for file, settings in _settings(home, project):
        folder = in_home(settings.auto_memory_directory or "", str(home))
        if os.path.isabs(folder) and "\0" not in folder and not _is_shared(file, home, project):
            return Path(folder)
    return claude_project_folder(home, project) / "memory"


def memory_files(home: Path, places: Iterable[Place], transcripts: Iterable[str]) -> list[Path]:
    """Returns the memory of these projects. Older versions kept it beside the transcripts."""
    projects = {str(place.project) for place in filter(is_usable, places)}
    folders = {memory_folder(home, project) for project in projects}
    folders |= {Path(file).parent / "memory" for file in transcripts}
    return [file for folder in sorted(folders) for file in markdown_in(folder)]


def why_not_loaded(home: Path, project: str) -> str | None:
    """Says why Claude Code may not load `memory_folder` in this project."""
    layers = list(_settings(home, project))
    for file, settings in layers:
        if str(settings.env.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY")).lower() in ("1", "true"):
            return f"CLAUDE_CODE_DISABLE_AUTO_MEMORY is set in {shorten(file)}"
    switches = [(file, it.auto_memory_enabled) for file, it in layers if it.auto_memory_enabled is not None]
    if switches and not switches[0][1]:
        return f"autoMemoryEnabled is false in {shorten(switches[0][0])}"
    mover = next((file for file, settings in layers if settings.auto_memory_directory), None)
    if mover and _is_shared(mover, home, project):
        return f"the repository's {shorten(mover)} sets autoMemoryDirectory"
    return None


def _is_shared(file: Path, home: Path, project: str) -> bool:
    return file == Path(project, _SHARED) and file.parent != claude_folder(home)


def _settings(home: Path, project: str) -> Iterator[tuple[Path, _Settings]]:
    """Yields those that can be read, the strongest first."""
    local, personal = Path(project, ".claude/settings.local.json"), claude_folder(home) / "settings.json"
    for file in (local, Path(project, _SHARED), personal):
        try:
            yield file, msgspec.json.decode(read_if_possible(file), type=_Settings)
        except (msgspec.DecodeError, RecursionError):
            continue
