"""An audit's report in the finding-first preset."""

import re

from goodcall.outline.markers import CONCEPT
from goodcall.outline.text_rules import text_problems
from goodcall.outline.tree import Node, branch, explained, node
from goodcall.protocol.audit_report import LAYER_NAMES, PassedRule
from goodcall.terminal import counted

_PRACTICE_KEY = re.compile(r"(?!said-|model-)[a-z-]+")  # the user or a model may have worded a practice too
_SPELLINGS = {"ci": "CI", "english": "English", "pr": "PR", "prs": "PRs", "ui": "UI"}
# A catalogue key names its practice. These are the keys that are too long or too terse to head a finding.
_TITLES = {
    "check-against-the-spec": "Meet the spec",
    "commit-as-you-go": "Commit each step",
    "long-term": "Think long term",
    "look-at-the-data": "Inspect real data",
    "look-for-prior-art": "Seek prior art",
    "no-history-in-comments": "Timeless comments",
    "no-private-files-in-commits": "No stray files",
    "no-self-merge": "No self-merge",
    "one-step-at-a-time": "Work stepwise",
    "one-way-to-do-it": "Consolidate duplicates",
    "report-what-was-tested": "Report your testing",
    "single-source-of-truth": "Single-source each fact",
    "test-with-real-data": "Try real data",
    "think-of-the-user": "Consider the user",
    "work-on-a-branch": "Use a branch",
    "works-on-all-targets": "Support every platform",
    "write-for-the-reader": "Write for readers",
}


def audit_findings(passed: list[PassedRule]) -> list[Node]:
    """A finding for each rule that passed. Those that were dropped are not findings."""
    return [_finding(rule) for rule in passed]


def _finding(rule: PassedRule) -> Node:
    quotes = (
        explained("part", f"{receipt.date}, session {receipt.session[:8]}", f"“{receipt.quote}”")
        for receipt in rule.receipts
    )
    confidence = Node("part", f"{rule.confidence} confidence, from {counted(rule.sessions, 'session')}")
    branches = branch("Observed", quotes), branch("Inferred", [confidence])
    return node("concept", _title(rule), [Node("explanation", rule.rule), *branches])


def _title(rule: PassedRule) -> str:
    """The practice's name, else the layer's. A rule's first three words seldom make a phrase."""
    if _PRACTICE_KEY.fullmatch(rule.key):
        name = _TITLES.get(rule.key) or " ".join(_SPELLINGS.get(word, word) for word in rule.key.split("-"))
        if not any(text_problems(CONCEPT, 0, name)):
            return name[0].upper() + name[1:]
    return LAYER_NAMES[rule.layer].capitalize()
