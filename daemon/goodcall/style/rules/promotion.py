"""Writing a rule into Claude Code's memory or a numbered rules file, and into the files that other agents load."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from goodcall.store.ledger import Ledger
from goodcall.style.ledger_events import RulePromoted, exported_wordings
from goodcall.style.rules import block
from goodcall.style.rules.destination import Destination
from goodcall.style.rules.edits import Edits, PreviewedEdits
from goodcall.style.rules.entry import RuleEntry, as_instruction, id_of_wording, marked_rules
from goodcall.style.rules.history import promoted_rules
from goodcall.style.rules.removal import is_memory_file, remove_promoted
from goodcall.style.text_files import BOM, bare, in_style_of, lines_of, with_line, with_paragraph
from goodcall.user_text import read_if_possible

# What Claude Code loads of a MEMORY.md.
_LOADED_LINES = 200
_LOADED_BYTES = 25_000
_YOUR_RULES = "## Your Rules"
_SLUG_WORDS = 5
_SMALL_WORDS = frozenset(["a", "an", "the", "of", "to", "on", "in", "and", "that", "their", "your", "its", "is"])


@dataclass
class Promotion:
    files: list[Path]
    is_new: bool
    notes: list[str] = field(default_factory=list)


def promote(ledger: Ledger, entry: RuleEntry, destination: Destination) -> Promotion:
    """Each step can be repeated. A file that cannot be changed is found before any is written."""
    preview(ledger, PreviewedEdits(), entry, destination)
    before, edits = promoted_rules(ledger).get(entry.id), Edits()
    done = _write_places(edits, entry, destination)
    if done.is_new or not (before and set(before.files) & set(done.files)):
        files, said = list(map(str, done.files)), destination.provenance
        ledger.append(RulePromoted((entry.id,), destination.target, files, said.projects, said.hosts))
    rule = _written_rule(edits, entry, done)
    for file in _files_lacking(ledger, edits, entry.id, rule, destination):
        block.note_export(ledger, file, {entry.id: rule})  # first, so that a rejection finds it after a crash
        done.is_new |= _add_line(edits, file, rule)
    _leave_memory(ledger, edits, entry.id, destination)
    done.files += destination.agent_files
    return done


def preview(ledger: Ledger, edits: PreviewedEdits, entry: RuleEntry, destination: Destination) -> None:
    """Works out in `edits` what `promote` would write."""
    rule = _written_rule(edits, entry, _write_places(edits, entry, destination))
    for file in _files_lacking(ledger, edits, entry.id, rule, destination):
        _add_line(edits, file, rule)
    _leave_memory(ledger, edits, entry.id, destination)


def _write_places(edits: Edits, entry: RuleEntry, destination: Destination) -> Promotion:
    done = Promotion([], is_new=False, notes=list(destination.notes))
    add = _with_user_rule if destination.target == "user-rules" else _with_project_rule
    for place in destination.places:
        if destination.target == "memory":
            _write_memory(edits, place, entry, done)
        else:
            done.is_new |= edits.edit(place, lambda text: text if entry.id in marked_rules(text) else add(text, entry))
            done.files.append(place)
    return done


def _written_rule(edits: Edits, entry: RuleEntry, done: Promotion) -> str:
    """The user may have reworded a rule that was there already."""
    return marked_rules(edits.read(done.files[0])).get(entry.id, entry.rule)


def _files_lacking(ledger: Ledger, edits: Edits, id: str, rule: str, destination: Destination) -> list[Path]:
    known = {id_of_wording(rule), *exported_wordings(ledger, id)}
    listed = {file: block.rules_in(edits.read(file), file) for file in destination.agent_files}
    return [file for file, rules in listed.items() if known.isdisjoint(map(id_of_wording, rules))]


def _add_line(edits: Edits, file: Path, rule: str) -> bool:
    return edits.edit(file, lambda text: block.with_rule(text, rule, file))


def _leave_memory(ledger: Ledger, edits: Edits, id: str, destination: Destination) -> None:
    if destination.replaces_memory and (promoted := promoted_rules(ledger).get(id)):
        for file in filter(is_memory_file, promoted.files):
            remove_promoted(edits, file, id)


def _write_memory(edits: Edits, folder: Path, entry: RuleEntry, done: Promotion) -> None:
    file = _feedback_file(edits, folder, entry)
    name = file.stem.removeprefix("feedback_").replace("_", "-")
    description = json.dumps(entry.rule, ensure_ascii=False)
    front = ["---", f"name: {name}", f"description: {description}", "metadata:", "  type: feedback", "---", ""]
    body = "\n".join([*front, as_instruction(entry.rule), entry.marker, "", *entry.details, ""])
    done.is_new |= edits.edit(file, lambda text: text or body)

    # Only this line is loaded into a session, so it states the whole rule.
    title = as_instruction(entry.title.replace("[", "(").replace("]", ")"))
    line = f"- [{title}]({file.name}) — {as_instruction(entry.rule)}"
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

    done.is_new |= edits.edit(index, list_it)
    done.files += [file, index]


def _feedback_file(edits: Edits, folder: Path, entry: RuleEntry) -> Path:
    """The file that holds the rule already, else a name that nothing has."""
    for file in sorted(folder.glob("feedback_*.md")):
        if entry.id in marked_rules(read_if_possible(file)):
            return file
    words = re.findall(r"[a-z0-9]+", re.sub("['’]", "", entry.rule.lower()))
    slug = "_".join([word for word in words if word not in _SMALL_WORDS][:_SLUG_WORDS])[:60] or "rule"
    names = (f"feedback_{slug}{f'_{number}' if number > 1 else ''}.md" for number in range(1, 10_000))
    return next(folder / name for name in names if not (os.path.lexists(folder / name) or edits.read(folder / name)))


def _with_user_rule(text: str, entry: RuleEntry) -> str:
    """Adds the rule as a heading, since aria loads only those. Retired rules keep their numbers."""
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


def _with_project_rule(text: str, entry: RuleEntry) -> str:
    return with_paragraph(text or "# Working Rules\n", _numbered(text, "", entry))


def _numbered(text: str, prefix: str, entry: RuleEntry) -> str:
    number = max(map(int, re.findall(rf"^{BOM}?### {prefix}(\d{{1,9}})\.", text, re.MULTILINE)), default=0) + 1
    return "\n".join([f"### {prefix}{number}. {as_instruction(entry.rule)}", entry.marker, *entry.details])
