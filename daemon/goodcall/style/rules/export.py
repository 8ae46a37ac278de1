"""Putting the user's rules into a file that their agent loads, between markers of our own."""

import difflib
import os
from pathlib import Path

from goodcall.errors import GoodcallError, UsageError
from goodcall.hosts import HOSTS
from goodcall.moments.workspace import Workspace
from goodcall.protocol.rules import ExportRulesParams, RulesExport
from goodcall.style.agent_files import notes_on_writing, personal_rules_files
from goodcall.style.knowledge import Knowledge
from goodcall.style.rules.backlog import pending_rules
from goodcall.style.rules.block import START, note_export, with_rules
from goodcall.style.rules.history import promoted_rules
from goodcall.style.text_files import BOM, edit_text, legible, lines_of, read_text
from goodcall.transcripts.cursor import digest


def export_rules(space: Workspace, knowledge: Knowledge, asked: ExportRulesParams) -> RulesExport:
    """Writes the rules if `confirm` is the token that came with the change, and otherwise only shows it."""
    path, confirm = _file_for(asked, space.locations.home), asked.confirm
    by_id, old = _rules_for(path, space, knowledge, asked.with_backlog), read_text(path)
    rules, notes = list(dict.fromkeys(by_id.values())), notes_on_writing(path, space.locations.home)
    if not rules and START not in old:
        raise GoodcallError("there is no promoted rule to export").advising("export_the_backlog")
    new = with_rules(old, rules, path)
    token = digest(str(path), legible(old), legible(new))

    def replace(text: str) -> str:
        if text != old or confirm != token:
            raise GoodcallError(f"{path} or the rules changed after the diff was shown, so nothing was written")
        return new

    written = confirm is not None and new != old and edit_text(path, replace)
    if written:
        note_export(space.ledger, path, by_id)
    diff = difflib.unified_diff(_shown(old), _shown(new), str(path), str(path), lineterm="")
    return RulesExport(str(path), len(rules), "\n".join(diff), token, written, notes)


def _file_for(asked: ExportRulesParams, home: Path) -> Path:
    known = personal_rules_files(home)
    if asked.file and asked.host:
        raise UsageError("name either a file or a host")
    if not asked.file:
        host = asked.host or "claude-code"
        if host not in HOSTS:
            raise UsageError(f"no such host. These have a file of personal rules: {', '.join(known)}")
        if host not in known:
            raise UsageError(f"{HOSTS[host].title} has no file of personal rules. Name a project's AGENTS.md instead")
        return known[host]
    path = Path(asked.file)
    if not path.is_absolute() or "\0" in str(path) or path.suffix.lower() != ".md" or os.path.isdir(path):
        raise UsageError("rules are exported to a Markdown file, such as CLAUDE.md, AGENTS.md or GEMINI.md")
    if not (os.path.isdir(path.parent) or path.parent.name == "rules" or path in known.values()):
        raise UsageError(f"there is no folder {path.parent}")
    return path


def _rules_for(path: Path, space: Workspace, knowledge: Knowledge, with_backlog: bool) -> dict[str, str]:
    """A rule that was promoted for one project goes only to that project's files."""
    rules = {
        id: promoted.rule
        for id, promoted in promoted_rules(space.ledger).items()
        if promoted.target != "project" or any(map(path.is_relative_to, promoted.projects))
    }
    for item in pending_rules(knowledge.backlog) if with_backlog else ():
        rules.setdefault(item.entry.id, item.entry.rule)
    return rules


def _shown(text: str) -> list[str]:
    return [legible(line).removeprefix(BOM).rstrip("\r\n") for line in lines_of(text)]
