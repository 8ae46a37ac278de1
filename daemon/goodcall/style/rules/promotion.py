"""Writing a rule into the user's memory: Claude Code's, aria's rules for everywhere, or aria's for one project."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from goodcall.errors import UsageError
from goodcall.markup import markdown_text
from goodcall.moments.workspace import Workspace
from goodcall.protocol.audit_report import Target
from goodcall.style.agent_files import claude_folder, global_instructions, memory_folder
from goodcall.style.knowledge import Knowledge
from goodcall.style.rules import backlog
from goodcall.style.rules.entry import Entry, marked_rules
from goodcall.style.rules.history import Provenance, promoted_rules
from goodcall.style.text_files import (
    BOM,
    bare,
    edit_text,
    in_style_of,
    lines_of,
    with_line,
    with_paragraph,
)
from goodcall.user_text import read_if_possible

# What Claude Code loads of a MEMORY.md.
_LOADED_LINES = 200
_LOADED_BYTES = 25_000
_YOUR_RULES = "## Your Rules"
_SLUG_WORDS = 5
_SMALL_WORDS = frozenset(["a", "an", "the", "of", "to", "on", "in", "and", "that", "their", "your", "its", "is"])


@dataclass(frozen=True)
class Destination:
    target: Target
    places: tuple[Path, ...]  # memory folders, or rules files
    provenance: Provenance


@dataclass
class Promotion:
    files: list[Path]
    is_new: bool
    notes: list[str] = field(default_factory=list)


def choose_destination(space: Workspace, knowledge: Knowledge, said: Provenance, target: Target | None) -> Destination:
    """With no `target`, the one that the user's agent loads. Writes nothing, so a bad choice changes nothing."""
    home = space.locations.home
    projects = [project for project in said.projects if os.path.isabs(project) and "\0" not in project]
    projects = list(filter(os.path.isdir, projects)) or projects  # no session starts in a deleted checkout
    if target is None:
        uses_claude = "claude-code" in said.hosts or (not said.hosts and os.path.isdir(claude_folder(home)))
        is_for_aria = knowledge.uses_aria and len(projects) != 1
        target = "memory" if projects and uses_claude and not is_for_aria else "user-rules"
    if target == "user-rules":
        return Destination(target, (knowledge.user_rules,), said)
    if target == "memory":
        if not projects:
            raise UsageError("memory belongs to a project, and this rule has none").advising("promote_to_user_rules")
        return Destination(target, tuple(dict.fromkeys(memory_folder(home, project) for project in projects)), said)
    tags = {tag for place in space.turns.places() if place.project in projects and (tag := knowledge.tag_of(place))}
    if not tags:
        raise UsageError(
            "a project's rules file needs aria-knowledge's `projects_enabled: true`, "
            "with this project in its `projects_list`"
        ).advising("promote_to_memory")
    return Destination(target, tuple(map(knowledge.project_rules, sorted(tags))), said)


def promote(space: Workspace, knowledge: Knowledge, entry: Entry, destination: Destination) -> Promotion:
    """Each step can be repeated, and the rule leaves the backlog last, so a failure loses nothing."""
    before = promoted_rules(space.ledger).get(entry.id)
    done = Promotion([], is_new=False)
    add = _with_user_rule if destination.target == "user-rules" else _with_project_rule
    for place in destination.places:
        if destination.target == "memory":
            _write_memory(place, entry, done)
        else:
            done.is_new |= edit_text(place, lambda text: text if entry.id in marked_rules(text) else add(text, entry))
            done.files.append(place)
    if done.is_new or not (before and set(before.files) & set(done.files)):
        space.ledger.record(
            "rule_promoted",
            ids=[entry.id],
            target=destination.target,
            files=list(map(str, done.files)),
            projects=list(destination.provenance.projects),
            hosts=list(destination.provenance.hosts),
        )
    backlog.remove(knowledge.backlog, entry.id)
    done.notes += _who_will_not_see_it(space, knowledge, destination)
    return done


def _write_memory(folder: Path, entry: Entry, done: Promotion) -> None:
    file = _feedback_file(folder, entry)
    name = file.stem.removeprefix("feedback_").replace("_", "-")
    description = json.dumps(entry.rule, ensure_ascii=False)
    front = ["---", f"name: {name}", f"description: {description}", "metadata:", "  type: feedback", "---", ""]
    body = "\n".join([*front, markdown_text(entry.rule), entry.marker, "", *entry.details, ""])
    done.is_new |= edit_text(file, lambda text: text or body)

    # Only this line is loaded into a session, so it states the whole rule.
    line = f"- [{markdown_text(entry.title)}]({file.name}) — {markdown_text(entry.rule)}"
    index = folder / "MEMORY.md"

    def list_it(text: str) -> str:
        if f"({file.name})" in text:
            return text
        longer = with_line(text, line)
        if longer.count("\n") <= _LOADED_LINES and len(longer.encode(errors="replace")) <= _LOADED_BYTES:
            return longer
        done.notes.append(f"{index} is longer than Claude Code loads, so the new line went at its top. Shorten it.")
        mark = BOM * text.startswith(BOM)
        return mark + in_style_of(text, line) + text.removeprefix(mark)

    done.is_new |= edit_text(index, list_it)
    done.files += [file, index]


def _feedback_file(folder: Path, entry: Entry) -> Path:
    """The file that holds the rule already, else a name that nothing has."""
    for file in sorted(folder.glob("feedback_*.md")):
        if entry.id in marked_rules(read_if_possible(file)):
            return file
    words = re.findall(r"[a-z0-9]+", re.sub("['’]", "", entry.rule.lower()))
    slug = "_".join([word for word in words if word not in _SMALL_WORDS][:_SLUG_WORDS])[:60] or "rule"
    names = (f"feedback_{slug}{f'_{number}' if number > 1 else ''}.md" for number in range(1, 10_000))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def _with_user_rule(text: str, entry: Entry) -> str:
    """aria loads only the headings, so the heading is the whole rule. Retired rules keep their numbers."""
    block = _numbered(text, "U", entry)
    lines = lines_of(text)
    start = next((number for number, line in enumerate(lines) if bare(line) == _YOUR_RULES), None)
    if start is None:
        return with_paragraph(text or "# User Rules\n", f"{_YOUR_RULES}\n\n{block}")
    end = next((n for n in range(start + 1, len(lines)) if lines[n].startswith(("# ", "## "))), len(lines))
    while bare(lines[end - 1]) in ("", "---"):
        end -= 1
    section = [line for line in lines[start:end] if not line.startswith("*(None yet.")]
    return with_paragraph("".join(lines[:start] + section), block) + "".join(lines[end:])


def _with_project_rule(text: str, entry: Entry) -> str:
    return with_paragraph(text or "# Working Rules\n", _numbered(text, "", entry))


def _numbered(text: str, prefix: str, entry: Entry) -> str:
    number = max(map(int, re.findall(rf"^{BOM}?### {prefix}(\d{{1,9}})\.", text, re.MULTILINE)), default=0) + 1
    return "\n".join([f"### {prefix}{number}. {markdown_text(entry.rule)}", entry.marker, *entry.details])


def _who_will_not_see_it(space: Workspace, knowledge: Knowledge, destination: Destination) -> list[str]:
    if destination.target != "memory" and knowledge.uses_aria:
        return []
    files = global_instructions(space.locations.home)
    commands = [
        f"goodcall rules export {space.locations.shorten(file)}"
        for file in dict.fromkeys(files[host] for host in destination.provenance.hosts if host in files)
    ]
    if destination.target == "memory":
        notes = [f"Only Claude Code loads that memory. For your other agent, run: {command}" for command in commands]
        everywhere = "Memory is kept per project. To have these rules in every project, run: goodcall rules export"
        return [everywhere] * (len(destination.places) > 1) + notes
    if not commands or "claude-code" in destination.provenance.hosts:
        commands.insert(0, "goodcall rules export")
    return [f"No agent loads that file by itself. To give the rule to yours, run: {command}" for command in commands]
