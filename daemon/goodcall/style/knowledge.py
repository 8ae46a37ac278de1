"""The knowledge folder and the audit's limits: our settings, else aria-knowledge's, else the defaults."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from goodcall.locations import Locations
from goodcall.privacy.places import Place
from goodcall.settings import Settings
from goodcall.style.aria_config import pairs, read_aria_config
from goodcall.style.ledger_events import written_files

if TYPE_CHECKING:
    from goodcall.moments.workspace import Workspace

DEFAULT_LOOKBACK_DAYS = 90
DEFAULT_MAX_SESSIONS = 50
_LARGEST_NUMBER = 36_500


@dataclass(frozen=True)
class Knowledge:
    folder: Path
    audit_log: Path
    lookback_days: int
    max_sessions: int
    uses_aria: bool = False  # aria-knowledge loads this folder's rules into sessions
    project_paths: tuple[tuple[str, str], ...] = ()  # aria's tag for each project; empty unless it has them enabled
    project_remotes: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def backlog(self) -> Path:
        return self.folder / "intake/rules-backlog.md"

    @property
    def cards(self) -> Path:
        return self.folder / "references/working-style"

    @property
    def user_rules(self) -> Path:
        return self.folder / "rules/user-rules.md"

    def project_rules(self, tag: str) -> Path:
        return self.folder / "projects" / tag / "rules/working-rules.md"

    def tag_of(self, place: Place) -> str | None:
        """The longest listed path that is whole segments of the folder, else the first remote that matches."""
        folder = f"{place.project or ''}/"
        found = [(len(path), tag) for tag, path in self.project_paths if f"/{path.strip('/')}/" in folder]
        if found:
            return max(found)[1]
        remote = (place.repo or "").casefold()
        for tag, part in self.project_remotes:
            part = part.casefold().removesuffix(".git")
            if remote and (part in remote or part.endswith(remote)):
                return tag
        return None


def find_knowledge(settings: Settings, locations: Locations) -> Knowledge:
    file, keys = read_aria_config(locations.home)
    warnings: list[str] = []

    def number(key: str, default: int) -> int:
        value = keys.get(key, "")
        if value.isascii() and value.isdigit() and len(value) < 6 and 1 <= int(value) <= _LARGEST_NUMBER:
            return int(value)
        if value:
            warnings.append(f"{file}: {key} should be a whole number from 1 to {_LARGEST_NUMBER}; using {default}")
        return default

    def path(key: str) -> Path | None:
        value = os.path.expanduser(keys[key]) if key in keys and "\0" not in keys[key] else ""
        if os.path.isabs(value) and ".." not in Path(value).parts:
            return Path(value)
        if key in keys:
            warnings.append(f"{file}: {key} should be an absolute path without '..'; it is ignored")
        return None

    ours, arias = settings.style, path("knowledge_folder")
    folder = ours.knowledge_folder or arias or locations.home / ".agents-local/knowledge"
    listed = pairs(keys.get("projects_list", "")) if keys.get("projects_enabled") == "true" else []
    projects = {tag: place for tag, place in listed if _is_folder_name(tag)}
    return Knowledge(
        folder=folder,
        audit_log=ours.audit_log or path("style_audit_log") or folder / "logs/style-audit-log.md",
        lookback_days=ours.lookback_days or number("style_lookback_days", DEFAULT_LOOKBACK_DAYS),
        max_sessions=ours.max_sessions or number("style_max_sessions", DEFAULT_MAX_SESSIONS),
        uses_aria=folder == arias,
        project_paths=tuple(projects.items()),
        project_remotes=tuple(pair for pair in pairs(keys.get("projects_remotes", "")) if pair[0] in projects),
        warnings=tuple(warnings),
    )


def lookback_days(settings: Settings, locations: Locations) -> int:
    return find_knowledge(settings, locations).lookback_days


def files_with_receipts(space: "Workspace") -> list[Path]:
    """The files outside our state folder in which an audit may have left the user's words, and which still exist."""
    knowledge = find_knowledge(space.config.last_good.settings, space.locations)
    candidates = [*sorted(knowledge.cards.glob("card-*")), knowledge.backlog, *written_files(space.ledger)]
    return [file for file in dict.fromkeys(candidates) if os.path.isfile(file)]


def _is_folder_name(tag: str) -> bool:
    return tag not in (".", "..") and "/" not in tag and tag.isprintable()
