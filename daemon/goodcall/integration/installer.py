"""Works out what installing into an agent, or removing from it, would change; and makes those changes."""

import contextlib
import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from string import Template

from goodcall.errors import UsageError
from goodcall.integration import hook_settings, mcp_settings
from goodcall.integration.agents import Agent, goodcall_command
from goodcall.integration.record import Installation, read_installation, write_installation
from goodcall.locations import Locations
from goodcall.store.files import explaining, read_bytes, rewrite

_SKILLS = ("audit", "review-judgment", "gist", "brief")
_SKILL_MARK = "<!-- Installed by `goodcall integrate`, which also replaces and removes this file. -->"
_SKILL_CAUTION = """\
The command talks to a local Unix socket; if a sandbox blocks that, ask the user to approve running it outside.
If it refuses an answer of yours, mend that and send it again. If it fails otherwise, show its message and stop.
Do not read transcripts or goodcall's files, or run goodcall any other way: this command leaves out what the user has
chosen to keep from you."""


@dataclass(frozen=True)
class PlannedEdit:
    path: Path
    edit: Callable[[str], str]  # from the file's text to its new text; an empty text is no file
    keeps_empty_file: bool = False

    @property
    def before(self) -> str:
        return _decoded(read_bytes(self.path), self.path)

    @property
    def after(self) -> str:
        return self.edit(self.before)

    def apply(self) -> None:
        if self.after or self.keeps_empty_file:
            rewrite(self.path, lambda old: self.edit(_decoded(old, self.path)).encode())
        else:
            with explaining("remove", self.path):
                self.path.unlink(missing_ok=True)


@dataclass(frozen=True)
class InstallPlan:
    agent: Agent
    changes: list[PlannedEdit]
    installation: Installation | None  # None for a removal
    folders_to_remove: Sequence[str] = ()

    def apply(self, locations: Locations) -> None:
        # The record comes before an install and after a removal, so an interrupted one can still be undone.
        if self.installation:
            write_installation(locations, self.agent, self.installation)
        for change in self.changes:
            change.apply()
        for folder in sorted(self.folders_to_remove, reverse=True):
            with contextlib.suppress(OSError):  # it holds something of the user's by now
                os.rmdir(folder)
        if not self.installation:
            write_installation(locations, self.agent, None)


def plan_install(
    locations: Locations, agent: Agent, *, checks: bool, recall: bool, hosts: Sequence[str]
) -> InstallPlan:
    root, mcp_file = agent.root, agent.mcp_file
    earlier = read_installation(locations, agent) or Installation(root=str(root))
    if agent.hooks and earlier.root != str(root):
        raise UsageError(f"already installed in {earlier.root}. First run: goodcall integrate {agent.name} --remove")
    if earlier.mcp_file not in (None, str(mcp_file)):
        raise UsageError(f"already in {earlier.mcp_file}. First run: goodcall integrate {agent.name} --remove")
    server = PlannedEdit(mcp_file, lambda text: mcp_settings.with_server(text, mcp_file, agent))
    changes = [server]
    containers = {*earlier.created_containers, *mcp_settings.missing_containers(server.before, mcp_file, agent)}
    if agent.hooks:
        hooks_file, events = root / agent.hooks.file_name, hook_settings.events(recall=recall)
        # Exit status 2 would block the agent's turn, and any other failure would nag.
        command = f"{goodcall_command()} hook {agent.name}{' --checks' * checks} 2>/dev/null || true"
        hook = PlannedEdit(
            hooks_file, lambda text: hook_settings.with_hook(text, hooks_file, command, events, containers)
        )
        containers.update(hook_settings.missing_containers(hook.before, hooks_file, events))
        changes = [hook, server, *(_skill_change(agent, skill) for skill in _SKILLS)]
    folders = {str(folder) for change in changes for folder in change.path.parents if not folder.exists()}
    installation = Installation(
        root=str(root),
        hosts=sorted({agent.host, *hosts}),
        on_any_provider=agent.host in hosts,
        mcp_file=str(mcp_file),
        recall=recall,
        created_containers=sorted(containers),
        created_folders=sorted(folders.union(earlier.created_folders)),
    )
    return InstallPlan(agent, _effective(changes), installation)


def plan_uninstall(locations: Locations, agent: Agent) -> InstallPlan:
    """Plans the removal. Without the record, it may leave an empty list in the settings."""
    installation = read_installation(locations, agent) or Installation(root=str(agent.root))
    root, created = Path(installation.root), installation.created_containers
    changes, skills = [], []
    if agent.hooks:
        hooks_file = root / agent.hooks.file_name
        skills = [path for path in sorted(root.glob("skills/*/SKILL.md")) if _is_our_skill(path)]
        changes.append(PlannedEdit(hooks_file, lambda text: hook_settings.without_hook(text, hooks_file, created)))
        changes += (PlannedEdit(path, lambda _: "") for path in skills)
    mcp_file = Path(installation.mcp_file or agent.mcp_file)
    if mcp_settings.NAME.encode() in read_bytes(mcp_file):  # or else it is no matter whether the file can be parsed
        edit = functools.partial(mcp_settings.without_server, path=mcp_file, agent=agent, created=created)
        changes.append(PlannedEdit(mcp_file, edit, keeps_empty_file="mcp file" not in created))
    return InstallPlan(
        agent, _effective(changes), None, [*installation.created_folders, *(str(p.parent) for p in skills)]
    )


def _skill_change(agent: Agent, skill: str) -> PlannedEdit:
    """Plans the skill's file. A skill of the user's own is never replaced: ours then takes a longer name."""
    paths = [agent.root / "skills" / name / "SKILL.md" for name in (skill, f"goodcall-{skill}")]
    path = next((path for path in paths if not path.exists() or _is_our_skill(path)), None)
    if path is None:
        raise UsageError(f"{paths[-1]} is not goodcall's, so it was left alone")
    template = Template((resources.files(__package__) / "skills" / f"{skill}.md").read_text("utf-8"))
    text = template.substitute(
        name=path.parent.name,
        relay=f"{goodcall_command()} relay {agent.name}",
        mark=_SKILL_MARK,
        caution=_SKILL_CAUTION,
    )
    return PlannedEdit(path, lambda _: text)


def _is_our_skill(path: Path) -> bool:
    return _SKILL_MARK.encode() in read_bytes(path)


def _effective(changes: list[PlannedEdit]) -> list[PlannedEdit]:
    return [change for change in changes if change.before != change.after]


def _decoded(data: bytes, path: Path) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8, so it was left alone") from None
