"""Wording a turn under the rules of its place."""

import structlog

from goodcall.judgment.moment import Category, Wording
from goodcall.judgment.wording import write_entry
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.turn import Turn

log = structlog.get_logger()


def leak_context(turn: Turn, place: Place, settings: Settings) -> LeakContext:
    anonymized = policy_for(place, settings).anonymized
    return LeakContext.for_turn(turn, anonymized=anonymized, repo=place.repo, never_mention=settings.never_mention)


def draft(turn: Turn, place: Place, category: Category, settings: Settings) -> Wording | None:
    """The built-in writer's gated wording, if it has one."""
    try:
        return write_entry(turn, category, leak_context(turn, place, settings))
    except Exception:
        # One odd turn must not hold up every later capture. It stays unworded, which loses nothing.
        log.exception("wording_failed", turn=turn.id)
        return None
