"""Scores what was mined against a person's reference rules."""

from collections import Counter
from collections.abc import Sequence

from goodcall.protocol.audit_report import Receipt
from goodcall.style.findings import Findings
from training.style.people import Line, Person


def tally(findings: Findings, person: Person, show: bool) -> Counter[str]:
    """A rule or group is right if half its receipts, from two files, support a reference rule.

    A second rule for the same reference earns nothing.
    """
    known = person.references
    credited: set[str] = set()
    found: set[str] = set()
    for rule in findings.passed:
        lines = _lines(rule.receipts, person)
        same = _met_by(lines, person)
        agreed = {line for reference in same for line in lines & known[reference]}
        if right := bool(same - credited) and 2 * len(agreed) >= len(lines):
            credited.add(max(sorted(same - credited), key=lambda it: len(lines & known[it]) / len(lines | known[it])))
            found |= same
        if show:
            _show(f"{person.name} {'RIGHT' if right else 'WRONG'} [{rule.key}] {rule.rule}", rule.receipts)
    shown, right_groups = set(found), 0
    for group in findings.recurring:
        lines = _lines(group.receipts, person)
        same = _met_by(lines, person)
        if right := any(2 * len(lines & known[reference]) >= len(lines) for reference in same):
            right_groups += 1
            shown |= same
        if show:
            _show(f"{person.name} {'right' if right else 'wrong'} group: {group.wording}", group.receipts)
    for reference in sorted(known.keys() - shown) if show else ():
        print(f"{person.name} MISSED {reference}")
    counts = Counter(rules=len(findings.passed), right=len(credited), wanted=len(known), found=len(found))
    return counts + Counter(groups=len(findings.recurring), right_groups=right_groups, shown=len(shown))


def figures(total: Counter[str]) -> dict[str, float]:
    def ratio(part: str, whole: str) -> float:
        return round(total[part] / max(total[whole], 1), 3)

    return {
        "rules": total["rules"],
        "precision": ratio("right", "rules"),
        "recall": ratio("found", "wanted"),
        "groups": total["groups"],
        "group_precision": ratio("right_groups", "groups"),
        "recall_with_groups": ratio("shown", "wanted"),
    }


def _lines(receipts: Sequence[Receipt], person: Person) -> set[Line]:
    return {person.line_of(receipt.file, receipt.line) for receipt in receipts}


def _met_by(lines: set[Line], person: Person) -> set[str]:
    return {rule for rule, known in person.references.items() if len({file for file, _ in lines & known}) >= 2}


def _show(heading: str, receipts: Sequence[Receipt]) -> None:
    print(heading, *(f"    {receipt.quote}" for receipt in receipts), sep="\n")
