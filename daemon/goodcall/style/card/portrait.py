"""What the rules add up to: the Reasoning Type, through-line and blind spots. A model writes them, and code checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from goodcall.models.jobs.model import Model
from goodcall.models.language.question import Question
from goodcall.protocol.audit_report import FEWEST_RULES_FOR_A_PORTRAIT, Claim, PassedRule, Portrait
from goodcall.style.card.name_filter import NameFilter
from goodcall.style.mining.with_model.messages import as_prompt
from goodcall.terminal import one_line

_MOST_RULES, _QUOTES_PER_RULE = 40, 5
_MOST_BLIND_SPOTS = 3
_TRIES = 3
_LABEL = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+){1,4}")
_BORROWED_SHAPE = re.compile(r"(?i)[ -]first\b")


class _Written(msgspec.Struct):
    reasoning_type: Claim
    through_line: Claim
    blind_spots: list[Claim]


@dataclass(frozen=True)
class _Part:
    name: str
    fewest_rules: int
    most_words: int  # a little over what the model is asked for


_TYPE, _LINE, _SPOT = _Part("reasoning_type", 2, 3), _Part("through_line", 2, 45), _Part("blind_spots", 1, 60)


def instructions() -> str:
    return Path(__file__).with_name("portrait.txt").read_text("utf8")


def write_portrait(model: Model, passed: Sequence[PassedRule], name_filter: NameFilter) -> Portrait | None:
    """Returns the parts that pass the checks, or None if the model may see too few rules. Raises ModelError."""
    rules = [rule for rule in passed if model.sight.sees_turns(it.turn_id for it in rule.receipts)][:_MOST_RULES]
    if len(rules) < FEWEST_RULES_FOR_A_PORTRAIT:
        return None
    listed = [
        {
            "rule": rule.number,
            "wording": rule.rule,
            "sessions": rule.sessions,
            "quotes": [receipt.quote for receipt in rule.receipts[-_QUOTES_PER_RULE:]],
        }
        for rule in rules
    ]
    checks = _Checks({rule.number for rule in rules}, name_filter)
    ids = [receipt.turn_id for rule in rules for receipt in rule.receipts]
    prompt = as_prompt("passed", listed)
    written = model.ask(
        Question("style card", instructions(), prompt, _Written, ids, checks.flaws, _TRIES, accept_flawed=True)
    )
    spots = filter(None, (checks.accepted(_SPOT, claim) for claim in written.blind_spots))
    return Portrait(
        checks.accepted(_TYPE, written.reasoning_type),
        checks.accepted(_LINE, written.through_line),
        list(spots)[:_MOST_BLIND_SPOTS],
    )


def still_standing(portrait: Portrait, passed: Sequence[PassedRule], name_filter: NameFilter) -> Portrait:
    """Leaves out each part that cites a rule that is gone, or holds a word that has since become private."""
    checks = _Checks({rule.number for rule in passed}, name_filter)
    return Portrait(
        checks.accepted(_TYPE, portrait.reasoning_type),
        checks.accepted(_LINE, portrait.through_line),
        [claim for claim in portrait.blind_spots if checks.accepted(_SPOT, claim)],
    )


@dataclass(frozen=True)
class _Checks:
    passed: set[int]
    name_filter: NameFilter

    def flaws(self, written: _Written) -> Iterator[str]:
        parts = [(_TYPE, written.reasoning_type), (_LINE, written.through_line)]
        for part, claim in [*parts, *((_SPOT, claim) for claim in written.blind_spots[:_MOST_BLIND_SPOTS])]:
            yield from (f"{part.name}: {flaw}" for flaw in self._flaws(part, claim))

    def accepted(self, part: _Part, claim: Claim | None) -> Claim | None:
        if claim is None or any(self._flaws(part, claim)):
            return None
        return Claim(one_line(claim.text), sorted(set(claim.rules)))

    def _flaws(self, part: _Part, claim: Claim) -> Iterator[str]:
        text, cited = one_line(claim.text), set(claim.rules)
        if unknown := cited - self.passed:
            yield f"it cites rule {min(unknown)}, which is not among the rules that passed."
        elif len(cited) < part.fewest_rules:
            yield f"it must rest on at least {part.fewest_rules} of the rules."
        if not 2 <= len(text.split()) <= part.most_words:
            yield f"it must have from 2 to {part.most_words} words."
            return
        if part is _TYPE:
            if not _LABEL.fullmatch(text) or _BORROWED_SHAPE.search(text):
                yield "it must be plain words, and not of the shape “Something-First”."
            if not self.name_filter.allows(text):
                yield "it holds a name that is private."
            text = text.lower().replace("-", " ")  # the capitals of a title do not mark names
        if not self.name_filter.allows_whole(text):
            words = ", ".join(f"“{word}”" for word in self.name_filter.private_words(text)) or "something in it"
            yield f"{words} may name something private. Say it in plainer words."
