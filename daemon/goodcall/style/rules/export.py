"""Putting the user's rules into a file that their agent loads, between markers of our own."""

import difflib
import os
from pathlib import Path

from goodcall.errors import GoodcallError, UsageError
from goodcall.markup import markdown_text
from goodcall.moments.workspace import Workspace
from goodcall.protocol.rules import RulesExport
from goodcall.style.agent_files import claude_folder
from goodcall.style.knowledge import Knowledge
from goodcall.style.rules.backlog import pending_rules
from goodcall.style.rules.history import promoted_rules
from goodcall.style.text_files import BOM, bare, edit_text, in_style_of, legible, lines_of, read_text, with_paragraph
from goodcall.transcripts.cursor import digest

START, END = "<!-- goodcall rules:start -->", "<!-- goodcall rules:end -->"


def export_rules(
    space: Workspace, knowledge: Knowledge, file: str | None, *, with_backlog: bool, confirm: str | None
) -> RulesExport:
    """Only shows the change, unless `confirm` is the token that came with it."""
    path = Path(file) if file else claude_folder(space.locations.home) / "rules/goodcall.md"
    if not path.is_absolute() or "\0" in str(path) or path.suffix.lower() != ".md" or os.path.isdir(path):
        raise UsageError("rules are exported to a Markdown file, such as CLAUDE.md, AGENTS.md or GEMINI.md")
    if file and not os.path.isdir(path.parent) and path.parent.name != "rules":
        raise UsageError(f"there is no folder {path.parent}")
    rules, old = _rules_for(path, space, knowledge, with_backlog), read_text(path)
    if not rules and START not in old:
        raise GoodcallError("there is no promoted rule to export").advising("export_the_backlog")
    new = _with_block(old, rules, path)
    token = digest(str(path), legible(old), legible(new))

    def replace(text: str) -> str:
        if text != old or confirm != token:
            raise GoodcallError(f"{path} or the rules changed after the diff was shown, so nothing was written")
        return new

    written = confirm is not None and new != old and edit_text(path, replace)
    if written:
        space.ledger.record("rules_exported", files=[str(path)])
    diff = difflib.unified_diff(_shown(old), _shown(new), str(path), str(path), lineterm="")
    override = path.with_name("AGENTS.override.md")
    is_overridden = path.name == "AGENTS.md" and override.exists()
    notes = [f"Codex reads {override} instead of this file."] if is_overridden else []
    return RulesExport(str(path), len(rules), "\n".join(diff), token, written, notes)


def _rules_for(path: Path, space: Workspace, knowledge: Knowledge, with_backlog: bool) -> list[str]:
    """A rule that was promoted for one project goes only to that project's files."""
    rules = [
        promoted.rule
        for promoted in promoted_rules(space.ledger).values()
        if promoted.target != "project" or any(map(path.is_relative_to, promoted.projects))
    ]
    if with_backlog:
        rules += [item.entry.rule for item in pending_rules(knowledge.backlog)]
    return list(dict.fromkeys(rules))


def _with_block(text: str, rules: list[str], path: Path) -> str:
    listed = ["## How I work", "", *(f"- {markdown_text(rule)}" for rule in rules)] if rules else []
    lines = lines_of(text)
    starts, ends = ([number for number, line in enumerate(lines) if bare(line) == mark] for mark in (START, END))
    if not (starts or ends):
        return with_paragraph(text, "\n".join([START, *listed, END])) if rules else text
    if len(starts) != 1 or len(ends) != 1 or starts > ends:
        raise GoodcallError(f"{path} should have one `{START}` line and then one `{END}` line. Mend it and try again")
    inside = in_style_of(text, "\n".join(listed)) if listed else ""
    return "".join([*lines[: starts[0] + 1], inside, *lines[ends[0] :]])


def _shown(text: str) -> list[str]:
    return [legible(line).removeprefix(BOM).rstrip("\r\n") for line in lines_of(text)]
