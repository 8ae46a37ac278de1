"""Saying what became of rules."""

from pathlib import Path

from goodcall.paths import shorten
from goodcall.protocol.audit import Disposed
from goodcall.protocol.rules import RuleOutcome
from goodcall.terminal import counted, one_line

_RESULTS = {
    "staged": "Staged",
    "already_staged": "Already in the backlog",
    "promoted": "Promoted",
    "already_promoted": "Already in memory",
    "rejected": "Rejected",
    "skipped": "Skipped",
    "edited": "Reworded",
    "restored": "May be proposed again",
}


def describe_outcomes(outcomes: list[RuleOutcome]) -> str:
    lines = []
    for result, label in _RESULTS.items():
        if group := [outcome for outcome in outcomes if outcome.result == result]:
            lines.append(f"{label}:")
            lines += [f"  {outcome.id}  {one_line(outcome.rule or '', 100)}".rstrip() for outcome in group]
            files = dict.fromkeys(file for outcome in group for file in outcome.files)
            # A MEMORY.md stands for the feedback files beside it.
            where = "taken out of" if result == "rejected" else "in"
            lines += [f"  {where} {shorten(file)}" for file in files if not Path(file).name.startswith("feedback_")]
    lines += dict.fromkeys(note for outcome in outcomes for note in outcome.notes)
    return "\n".join(lines)


def describe_disposed(disposed: Disposed) -> str:
    outcomes = disposed.rules
    lines = [describe_outcomes(outcomes)] if outcomes else []
    if disposed.disposition == "cancel":
        if disposed.sessions_covered:
            return "Nothing was written. What you decided earlier about this run stands."
        return "Nothing was written to the backlog or to memory. The sessions stay eligible."
    if disposed.undecided:
        numbers = ", ".join(map(str, disposed.undecided))
        lines.append(f"Still undecided: {numbers}. The sessions stay eligible until every passed rule is decided.")
    else:
        lines.append(f"{counted(disposed.sessions_covered, 'session')} marked as covered.")
    if any(outcome.result == "staged" for outcome in outcomes):
        lines.append("Review the backlog with: goodcall rules")
    return "\n".join(lines)
