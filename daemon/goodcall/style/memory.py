"""What is already written down for the user's agents. It is never evidence, and it tells old rules from new."""

import re
from dataclasses import dataclass
from pathlib import Path

from goodcall.moments.workspace import Workspace
from goodcall.style.agent_files import instruction_files
from goodcall.style.aria_config import front_matter
from goodcall.style.claude_memory import memory_files
from goodcall.style.knowledge import Knowledge, files_with_receipts
from goodcall.style.ledger_events import first_accepted
from goodcall.style.prior_mine import archived_corpora
from goodcall.style.rules.entry import line_text, marked_rules, wording_in
from goodcall.style.rules.history import promoted_rules
from goodcall.style.scope import Scope
from goodcall.user_text import read_if_possible

_NUMBERED_RULE = re.compile(r"^### (U?\d+)\. (.+)", re.MULTILINE)
_LIST_ITEM = re.compile(r"^ {0,3}(?:[-*]|\d{1,3}\.) +(.{15,300})$", re.MULTILINE)
_IS_FEEDBACK = re.compile(r"^ {0,8}type: *feedback\b", re.MULTILINE)


@dataclass(frozen=True)
class Remembered:
    name: str  # such as feedback_small_commits.md, or user-rules.md U3
    text: str
    is_style: bool  # a feedback memory or a user rule, rather than any line of an instruction file


@dataclass(frozen=True)
class Memory:
    texts: dict[Path, str]
    entries: list[Remembered]
    profiles: list[Path]  # cards and other tools' profiles: wholly made from the user's words
    written_by_audits: set[Path]  # those, and the files that hold rules of ours
    dated_rules: list[tuple[str, str]]  # when each staged or promoted rule was first written, and its wording


def read_memory(space: Workspace, knowledge: Knowledge, scope: Scope) -> Memory:
    home, places = space.locations.home, scope.places
    remembered = memory_files(home, places, (file for session in scope.sessions for file in session.files))
    tags = sorted({tag for place in places if (tag := knowledge.tag_of(place))})
    numbered = [knowledge.user_rules, *map(knowledge.project_rules, tags)]
    profiles = [file for corpus in archived_corpora(knowledge) for file in sorted(corpus.parent.glob("you*.md"))]
    listed = [*instruction_files(home, places), *profiles]
    ours = [file for file in files_with_receipts(space) if file.suffix != ".html"]
    texts = {file: text for file in (*remembered, *numbered, *listed, *ours) if (text := read_if_possible(file))}

    entries = [entry for file in remembered if (entry := _feedback(file, texts.get(file, "")))]
    entries += [
        Remembered(f"{file.name} {number}", wording_in(rule), is_style=True)
        for file in numbered
        for number, rule in _NUMBERED_RULE.findall(texts.get(file, ""))
        if "[RETIRED]" not in rule
    ]
    entries += [
        Remembered(file.name, wording_in(item), is_style=False)
        for file in listed
        for item in _LIST_ITEM.findall(texts.get(file, ""))
    ]
    profiles += [file for file in ours if file.name.startswith("card-")]
    return Memory(texts, list(dict.fromkeys(entries)), profiles, {*profiles, *ours}, _dated_rules(space, knowledge))


def _dated_rules(space: Workspace, knowledge: Knowledge) -> list[tuple[str, str]]:
    first = first_accepted(space.ledger)
    rules = [(it.id, it.rule) for it in promoted_rules(space.ledger).values()]
    rules += marked_rules(read_if_possible(knowledge.backlog)).items()
    return [(first[id], rule) for id, rule in rules if id in first]


def _feedback(file: Path, text: str) -> Remembered | None:
    """Reads a memory file if it is feedback, which its name may say, or its front matter, flat or nested."""
    if not (file.name.startswith("feedback_") or _IS_FEEDBACK.search(text[:2000])):
        return None
    body = text.split("\n---", 1)[-1] if text.startswith("---") else text
    first_line = next(
        (line.lstrip("# ") for line in map(line_text, body.split("\n")) if any(map(str.isalpha, line))), ""
    )
    rule = next(iter(marked_rules(text).values()), None) or front_matter(text).get("description") or first_line
    return Remembered(file.name, rule, is_style=True) if rule else None
