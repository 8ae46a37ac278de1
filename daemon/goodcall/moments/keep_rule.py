"""The one rule for whether a turn may be kept, or shown to a model or an agent.

A turn is kept out if it was typed during a pause, in a repo that is or was skipped, or has been forgotten; and so is
every copy of one that was kept out before, whatever time or folder the copy has.
"""

import functools
from collections.abc import Callable, Iterable

from goodcall import clock
from goodcall.moments.forgotten import Forgotten
from goodcall.moments.skip_history import SkipHistory
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.consent import Consent
from goodcall.store.turn_index import IndexedTurn
from goodcall.turn import Turn

KeepRule = Callable[[IndexedTurn], bool]


def keep_rule(
    settings: Settings, consent: Consent, forgotten: Forgotten, skips: SkipHistory, was_kept_out: Callable[[Turn], bool]
) -> KeepRule:
    """Returns the test of which turns may be kept, by the decisions so far. Make a new one for each batch."""

    @functools.cache
    def skipping(place: Place) -> tuple[bool, str | None]:
        return policy_for(place, settings).skipped, skips.skipped_until(place)

    def may_keep(item: IndexedTurn) -> bool:
        turn, (is_skipped, skipped_until) = item.turn, skipping(item.place)
        return not (
            is_skipped
            or (skipped_until and clock.came_before(turn.ts, skipped_until))
            or consent.was_withheld(turn.ts, turn.host)
            or forgotten.covers(item)
            or was_kept_out(turn)
        )

    return may_keep


def keeps_all(may_keep: KeepRule, turns: Iterable[Turn], place_of: Callable[[Turn], Place]) -> bool:
    """For turns read from a transcript, which also holds those that the index was denied."""
    return all(may_keep(IndexedTurn(turn, place_of(turn), live=False)) for turn in turns)
