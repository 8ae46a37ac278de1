"""Where agents keep their instructions and memory."""

import os
import re
import struct
from collections.abc import Iterable
from pathlib import Path

from goodcall.hosts import HOSTS, rules_file
from goodcall.privacy.places import Place

_INSTRUCTION_FILES = (
    *("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
    *("AGENTS.md", "AGENTS.override.md", "GEMINI.md"),
)
_LONGEST_FOLDER_NAME = 200
_BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"


def claude_folder(home: Path) -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude")


def personal_rules_files(home: Path) -> dict[str, Path]:
    """Returns, by host, a file that it loads into every session. Claude Code has a folder, so we use one of our own."""
    files = {name: rules_file(host, str(home), os.environ) for name, host in HOSTS.items()}
    ours = {"claude-code": claude_folder(home) / "rules/goodcall.md"}
    return {name: Path(file) for name, file in files.items() if file} | ours


def notes_on_writing(file: Path, home: Path) -> list[str]:
    """Says if another file hides this one from its agent, or would be hidden by it."""
    override, claudes = file.with_name("AGENTS.override.md"), claude_folder(home) / "CLAUDE.md"
    if file.name == "AGENTS.md" and override.exists():
        return [f"Codex reads {override} instead of this file."]
    if file == personal_rules_files(home)["opencode"] and not file.exists() and claudes.exists():
        return [f"OpenCode reads {claudes} only while there is no {file}. Copy over what it should still see."]
    return []


def claude_project_folder(home: Path, project: str) -> Path:
    """Returns Claude Code's folder for a project. It names that in JavaScript, so by UTF-16 units."""
    encoded = os.path.realpath(project).encode("utf-16-le", errors="surrogatepass")
    units = struct.unpack(f"<{len(encoded) // 2}H", encoded)
    name = re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, units)))
    if len(name) > _LONGEST_FOLDER_NAME:
        name = f"{name[:_LONGEST_FOLDER_NAME]}-{_javascript_hash(units)}"
    return claude_folder(home) / "projects" / name


def instruction_files(home: Path, places: Iterable[Place]) -> list[Path]:
    """The instruction and rules files that exist, globally and from each place's folder up to its project's top."""
    claude = claude_folder(home)
    files = [claude / "CLAUDE.md", *personal_rules_files(home).values(), *markdown_in(claude / "rules")]
    folders: set[Path] = set()
    for place in filter(is_usable, places):
        cwd = Path(str(place.cwd))
        folders |= {cwd, *cwd.parents, Path(place.project or cwd)}
    for folder in sorted(folders):
        files += [*(folder / name for name in _INSTRUCTION_FILES), *markdown_in(folder / ".claude/rules")]
    return [file for file in dict.fromkeys(files) if os.path.isfile(file)]


def is_usable(place: Place) -> bool:
    return all(folder and os.path.isabs(folder) and "\0" not in folder for folder in (place.cwd, place.project))


def markdown_in(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.md")) if os.path.isdir(folder) else []


def _javascript_hash(units: Iterable[int]) -> str:
    value = 0
    for unit in units:
        value = (value * 31 + unit) % 2**32
    value = min(value, 2**32 - value)  # the absolute value of a signed 32-bit number
    digits = ""
    while value or not digits:
        value, digit = divmod(value, 36)
        digits = _BASE_36[digit] + digits
    return digits
