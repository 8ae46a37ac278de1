"""What the rules add up to: the Reasoning Type from the best corroborated, and the through-line from them all."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from goodcall.protocol.audit_report import Layer
from goodcall.style.findings import Rule

_TOP_RULES = 3
_ROLES: dict[Layer, str] = {
    "done": "Operator",
    "rejection": "Reviewer",
    "debugging": "Reasoner",
    "design": "Builder",
    "voice": "Editor",
}
# For a rule that names no discipline of its own.
_LAYER_DISCIPLINES: dict[Layer, str] = {
    "done": "follow-through",
    "rejection": "restraint",
    "debugging": "diagnosis",
    "design": "craft",
    "voice": "clarity",
}
_HABITS: dict[Layer, str] = {
    "done": "decide what counts as done",
    "rejection": "say where the line is",
    "debugging": "steer how a fault is tracked down",
    "design": "shape how things are built",
    "voice": "set how things are written",
}
_AS_NOUNS = {"long-term": "the long term", "root-cause": "root causes", "ground-truth": "ground truth"}
_DISCIPLINE = re.compile(r"[a-z]{2,20}(?:[ -][a-z]{2,20})?")


def reasoning_type(rules: Sequence[Rule], allows: Callable[[str], bool]) -> str | None:
    """The leading discipline, then the role of the leading layer. Never "<Adjective>-First <Noun>"."""
    top = sorted(rules, key=lambda rule: -len(rule.sessions))[:_TOP_RULES]
    labels = (
        f"{discipline.title().replace(' ', '-')}{'' if re.search('[ -]', discipline) else '-Minded'} {_ROLES[layer]}"
        for discipline in _disciplines(top)
        for layer in _layers(top)
    )
    return next(filter(allows, labels), None)


def through_line(rules: Sequence[Rule], allows: Callable[[str], bool]) -> str | None:
    disciplines = list(filter(allows, (_AS_NOUNS.get(name, name) for name in _disciplines(rules))))[:3]
    habits = list(filter(allows, (_HABITS[layer] for layer in _layers(rules))))[:2]
    if not (disciplines and habits):
        return None
    return f"What you ask for most comes down to {listed(disciplines)}: you {listed(habits)}."


def listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _disciplines(rules: Sequence[Rule]) -> list[str]:
    weights: Counter[str] = Counter()
    for rule in rules:
        own = (rule.discipline or "").lower()
        usable = _DISCIPLINE.fullmatch(own) and "first" not in own
        weights[own if usable else _LAYER_DISCIPLINES[rule.layer]] += len(rule.sessions)
    return [discipline for discipline, _ in weights.most_common()]


def _layers(rules: Sequence[Rule]) -> list[Layer]:
    weights: Counter[Layer] = Counter()
    for rule in rules:
        weights[rule.layer] += len(rule.sessions)
    return [layer for layer, _ in weights.most_common()]
