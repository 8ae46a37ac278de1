"""The list of rules that we keep between markers in a file that an agent loads."""

from collections.abc import Container
from pathlib import Path

from goodcall.errors import GoodcallError
from goodcall.store.ledger import Ledger
from goodcall.style.ledger_events import RulesExported
from goodcall.style.rules.entry import as_instruction, id_of_wording, wording_in
from goodcall.style.text_files import bare, in_style_of, lines_of, with_paragraph

START, END = "<!-- goodcall rules:start -->", "<!-- goodcall rules:end -->"

# Without it, VS Code applies a file of instructions to nothing.
_APPLY_TO_ALL = '---\napplyTo: "**"\n---\n'


def rules_in(text: str, path: Path) -> list[str]:
    lines = lines_of(text)
    return [rule for number in _inside(lines, path) or () if (rule := _rule_on(lines[number]))]


def with_rules(text: str, rules: list[str], path: Path) -> str:
    """Makes these the block's rules."""
    listed = ["## How I work", "", *map(_line_for, rules)] if rules else []
    lines = lines_of(text)
    if (inside := _inside(lines, path)) is None:
        opening = text or _APPLY_TO_ALL * path.name.endswith(".instructions.md")
        return with_paragraph(opening, "\n".join([START, *listed, END])) if rules else text
    lines[inside.start : inside.stop] = [in_style_of(text, "\n".join(listed))] if listed else []
    return "".join(lines)


def with_rule(text: str, rule: str, path: Path) -> str:
    """Adds a rule, and leaves the block's other lines as they are."""
    lines = lines_of(text)
    if not (inside := _inside(lines, path)):
        return with_rules(text, [rule], path)
    lines.insert(inside.stop, in_style_of(text, _line_for(rule)))
    return "".join(lines)


def without_rule(text: str, wordings: Container[str], path: Path) -> str:
    """Takes out the lines whose `id_of_wording` is among `wordings`, and the heading with the last of them."""
    lines = lines_of(text)
    inside = _inside(lines, path) or range(0)
    gone = {number for number in inside if (rule := _rule_on(lines[number])) and id_of_wording(rule) in wordings}
    if gone and {bare(lines[number]) for number in inside if number not in gone} <= {"", "## How I work"}:
        gone = set(inside)
    return "".join(line for number, line in enumerate(lines) if number not in gone)


def note_export(ledger: Ledger, path: Path, rules: dict[str, str]) -> None:
    ledger.append(RulesExported([str(path)], {id: id_of_wording(rule) for id, rule in rules.items()}))


def _inside(lines: list[str], path: Path) -> range | None:
    starts, ends = ([number for number, line in enumerate(lines) if bare(line) == mark] for mark in (START, END))
    if not (starts or ends):
        return None
    if len(starts) != 1 or len(ends) != 1 or starts > ends:
        raise GoodcallError(f"{path} should have one `{START}` line and then one `{END}` line. Mend it and try again")
    return range(starts[0] + 1, ends[0])


def _line_for(rule: str) -> str:
    return f"- {as_instruction(rule)}"


def _rule_on(line: str) -> str | None:
    return wording_in(line[2:]) if line.startswith("- ") else None
