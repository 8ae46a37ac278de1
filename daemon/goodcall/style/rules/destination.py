"""Choosing where a promoted rule goes, so that each of the user's agents loads it once."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from goodcall.errors import UsageError
from goodcall.hosts import HOSTS
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit_report import Target
from goodcall.style.agent_files import claude_folder, notes_on_writing, personal_rules_files
from goodcall.style.claude_memory import memory_folder, why_not_loaded
from goodcall.style.knowledge import Knowledge
from goodcall.style.rules.history import Provenance

_CLAUDE = "claude-code"


@dataclass(frozen=True)
class Destination:
    target: Target
    places: tuple[Path, ...]  # memory folders, or rules files
    provenance: Provenance
    agent_files: tuple[Path, ...] = ()  # personal rules files, for the agents that do not load those places
    replaces_memory: bool = False  # Claude Code will load it in every project
    notes: tuple[str, ...] = ()


def choose_destination(
    space: Workspace, knowledge: Knowledge, said: Provenance, target: Target | None, *, is_everywhere: bool
) -> Destination:
    """With no `target`, chooses what the user's agents load. `is_everywhere` if the rule is a user rule already."""
    home = space.locations.home
    projects = [project for project in said.projects if os.path.isabs(project) and "\0" not in project]
    projects = list(filter(os.path.isdir, projects)) or projects  # no session starts in a deleted checkout
    folders = tuple(dict.fromkeys(memory_folder(home, project) for project in projects))
    unloaded = list(dict.fromkeys(filter(None, (why_not_loaded(home, project) for project in projects))))
    hosts = [host for host in said.hosts if host in HOSTS] or [_CLAUDE] * os.path.isdir(claude_folder(home))
    if target is None:
        is_for_aria = knowledge.uses_aria and len(projects) != 1
        if _CLAUDE in hosts and len(folders) == 1 and not (unloaded or is_for_aria or is_everywhere):
            chosen = Destination("memory", folders, said)
        else:
            notes = tuple(f"Claude Code's memory was not used: {why}." for why in unloaded if _CLAUDE in hosts)
            chosen = Destination("user-rules", (knowledge.user_rules,), said, (), _CLAUDE in hosts, notes)
        return _with_agent_files(chosen, _not_reached(chosen, knowledge, hosts), home)
    if target == "user-rules":
        chosen = Destination(target, (knowledge.user_rules,), said)
    elif target == "memory":
        if not projects:
            raise UsageError("memory belongs to a project, and this rule has none").advising("promote_to_user_rules")
        notes = tuple(f"Warning: Claude Code may not load that memory, since {why}." for why in unloaded)
        chosen = Destination(target, folders, said, notes=notes)
    else:
        chosen = Destination(target, _project_rules(space, knowledge, projects), said)
    advice = (
        f"{HOSTS[host].title} does not load that. To give it the rule, run: goodcall rules export --host {host}"
        for host in _not_reached(chosen, knowledge, hosts)
        if HOSTS[host].rules
    )
    return replace(chosen, notes=(*chosen.notes, *advice))


def _not_reached(chosen: Destination, knowledge: Knowledge, hosts: list[str]) -> list[str]:
    return [host for host in hosts if host != _CLAUDE or not (chosen.target == "memory" or knowledge.uses_aria)]


def _with_agent_files(chosen: Destination, hosts: list[str], home: Path) -> Destination:
    known = personal_rules_files(home)
    files = tuple(dict.fromkeys(known[host] for host in hosts if host in known))
    notes = [*chosen.notes, *(note for file in files for note in notes_on_writing(file, home))]
    by_hand = "To give it the rule, run `goodcall rules export AGENTS.md` in a project."
    notes += [f"{HOSTS[host].title} has no file of personal rules. {by_hand}" for host in hosts if host not in known]
    if not (hosts or chosen.target == "memory" or chosen.replaces_memory):
        notes.append("To give the rule to your agent, run: goodcall rules export --host HOST")
    return replace(chosen, agent_files=files, notes=tuple(notes))


def _project_rules(space: Workspace, knowledge: Knowledge, projects: list[str]) -> tuple[Path, ...]:
    tags = {tag for place in space.turns.places() if place.project in projects and (tag := knowledge.tag_of(place))}
    if not tags:
        raise UsageError(
            "a project's rules file needs aria-knowledge's `projects_enabled: true`, "
            "with this project in its `projects_list`"
        ).advising("promote_to_memory")
    return tuple(map(knowledge.project_rules, sorted(tags)))
