"""Wording a turn under the rules of its place."""

import structlog

from goodcall.moments.judgment import Wording
from goodcall.moments.writer import is_short_and_own, write_entry
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import Policy, policy_for
from goodcall.settings import Settings
from goodcall.turn import Turn

log = structlog.get_logger()


def is_anonymized(policy: Policy, *, promoted: bool) -> bool:
    """An entry that the user has promoted is plain, unless a rule says otherwise."""
    return policy.anonymized and not (promoted and policy.rule is None)


def leak_context(turn: Turn, place: Place, settings: Settings, *, promoted: bool = False) -> LeakContext:
    anonymized = is_anonymized(policy_for(place, settings), promoted=promoted)
    return LeakContext.for_turn(turn, anonymized=anonymized, repo=place.repo, never_mention=settings.never_mention)


def draft(turn: Turn, place: Place, settings: Settings) -> Wording | None:
    """The built-in writer's gated wording, if it has one."""
    return draft_within(turn, leak_context(turn, place, settings)) if is_short_and_own(turn) else None


def draft_within(turn: Turn, context: LeakContext) -> Wording | None:
    try:
        return write_entry(turn, context)
    except Exception:
        # One odd turn must not hold up every later capture. It stays unworded, which loses nothing.
        log.exception("wording_failed", turn=turn.id)
        return None
