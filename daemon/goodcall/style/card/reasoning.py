"""What the best corroborated rules add up to: the Reasoning Type and the through-line."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from goodcall.style.findings import Layer, Rule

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
    "rejection": "boundary",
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
_DISCIPLINE = re.compile(r"[a-z]{2,20}(?:[ -][a-z]{2,20})?")


def reasoning_type(rules: Sequence[Rule], allows: Callable[[str], bool]) -> str | None:
    """The leading discipline, then the role of the leading layer. Never "<Adjective>-First <Noun>"."""
    labels = (
        f"{discipline.title().replace(' ', '-')}{'' if re.search('[ -]', discipline) else '-Minded'} {_ROLES[layer]}"
        for discipline in _disciplines(rules)
        for layer in _layers(rules)
    )
    return next(filter(allows, labels), None)


def through_line(rules: Sequence[Rule], allows: Callable[[str], bool]) -> str | None:
    disciplines = list(filter(allows, _disciplines(rules)))
    habits = list(filter(allows, (_HABITS[layer] for layer in _layers(rules))))
    if not (disciplines and habits):
        return None
    return f"You keep coming back to {listed(disciplines)}: it is you who {listed(habits)}."


def listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _top(rules: Sequence[Rule]) -> list[Rule]:
    return sorted(rules, key=lambda rule: -len(rule.sessions))[:_TOP_RULES]


def _disciplines(rules: Sequence[Rule]) -> list[str]:
    weights: Counter[str] = Counter()
    for rule in _top(rules):
        own = (rule.discipline or "").lower()
        usable = _DISCIPLINE.fullmatch(own) and "first" not in own
        weights[own if usable else _LAYER_DISCIPLINES[rule.layer]] += len(rule.sessions)
    return [discipline for discipline, _ in weights.most_common()]


def _layers(rules: Sequence[Rule]) -> list[Layer]:
    weights: Counter[Layer] = Counter()
    for rule in _top(rules):
        weights[rule.layer] += len(rule.sessions)
    return [layer for layer, _ in weights.most_common()]
