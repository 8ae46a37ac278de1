"""Whether a promoted rule worked: how often the user had to say it before, and since."""

import math
from collections.abc import Sequence

from goodcall.protocol.audit_report import FollowUp, Receipt, RuleEffect, Tally
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.findings import Rule
from goodcall.style.mining.meaning import MeaningReader
from goodcall.style.mining.recognition import restatements
from goodcall.style.rules.entry import rule_id
from goodcall.style.rules.history import Promoted
from goodcall.turn import Turn

_UNLIKELY = 0.1


def follow_up(promoted: Sequence[Promoted], turns: Sequence[IndexedTurn], reader: MeaningReader) -> list[FollowUp]:
    """A rule in one project's memory is judged by that project's sessions alone."""
    reach = {
        it.id: [item.turn for item in turns if it.target == "user-rules" or item.place.project in it.projects]
        for it in promoted
    }
    promoted = [it for it in promoted if reach[it.id]]
    if not promoted:
        return []
    keys = {rule_id(key): key for key in reader.catalogue.practices}
    rules = [_as_rule(it, keys.get(it.id)) for it in promoted]
    said = restatements(rules, turns, reader)
    found = []
    for it, rule in zip(promoted, rules, strict=True):
        ids = {receipt.turn_id for receipt in said[rule.key]}
        before = _tally([turn for turn in reach[it.id] if turn.ts < it.ts], ids)
        after = _tally([turn for turn in reach[it.id] if turn.ts >= it.ts], ids)
        found.append(FollowUp(it.id, it.rule, it.ts[:10], before, after, verdict(before, after)))
    return found


def verdict(before: Tally, after: Tally) -> RuleEffect:
    """Judges a rule's effect: it is working if so few repeats would be unlikely at the old rate."""
    rate = before.said / (before.sessions + 1)  # never quite certain, however few the sessions
    chance = sum(_binomial(times, after.sessions, rate) for times in range(after.said + 1)) if rate else 1.0
    if chance < _UNLIKELY:
        return "working"
    return "still_repeated" if after.said else "too_early"


def _binomial(times: int, sessions: int, rate: float) -> float:
    ways = math.log(math.comb(sessions, times))
    return math.exp(ways + times * math.log(rate) + (sessions - times) * math.log1p(-rate))


def _tally(turns: list[Turn], said: set[str]) -> Tally:
    return Tally(len({turn.session for turn in turns if turn.id in said}), len({turn.session for turn in turns}))


def _as_rule(promoted: Promoted, practice: str | None) -> Rule:
    """Just enough for recognition: a catalogue key, or else the wording and the quotes."""
    receipts = [Receipt("", "", "", quote, "", 0) for quote in promoted.quotes]
    return Rule(
        practice or promoted.id, promoted.rule, "done", "medium", "", receipts, "catalogue" if practice else "own words"
    )
