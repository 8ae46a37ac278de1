"""Keeping the index within the user's rules and retention, and backed up."""

from datetime import datetime, timedelta

import structlog

from goodcall import clock
from goodcall.evidence.forget import finish_forgetting, remove_skipped
from goodcall.moments.outcome_copies import copy_outcomes
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.server.quoting_files import note_files_quoting_skipped
from goodcall.settings import Settings
from goodcall.store.backup import erase_copies, write_backup
from goodcall.style.knowledge import lookback_days

log = structlog.get_logger()

_LONGEST_ADVANCE = timedelta(days=7)


def apply_rules(space: Workspace, settings: Settings) -> None:
    """Takes the turns of skipped repos out of the index, even if they were here before the rule."""
    space.admission.follow_rules()
    space.places.apply_rules(settings)
    if skipped := [place for place in space.turns.places() if policy_for(place, settings).skipped]:
        with space.stores.locked(), space.db.transaction():
            plan = remove_skipped(space, {id for place in skipped for id in space.turns.ids_at(place)})
            note_files_quoting_skipped(space, skipped, plan.passages)
        log.info("skipped_turns_removed", turns=len(plan.ids))
    finish_forgetting(space)


def daily_upkeep(space: Workspace) -> None:
    """Checks the index, removes what has expired and backs it up. Does nothing if it last ran within a day."""
    from goodcall.style.saved_runs import delete_withdrawn_runs

    last = space.db.fact("last_upkeep")
    if last and clock.ago(days=1) < last < clock.ago(days=-1):
        return
    space.db.check()  # a clean start does not, and a damaged index must not replace a sound backup
    settings = space.config.current()
    days = max(settings.index.retention_days, lookback_days(settings, space.locations))
    trusted = _trusted_time(space)
    # A capture keeps its turn: that is what holds its outcome, and lets it be worded later.
    expired = set(space.turns.ids_before(clock.stamp(trusted - timedelta(days=days)))) - space.moments.captured_ids()
    space.turns.remove(expired)
    copy_outcomes(space)
    space.checkpoints.prune_vanished()
    delete_withdrawn_runs(space)
    if expired:
        erase_copies(space.db, space.locations)
    else:
        write_backup(space.db, space.locations.index_backup)
    with space.db.transaction():
        space.db.set_fact("trusted_time", clock.stamp(min(trusted + _LONGEST_ADVANCE, clock.now())))
        space.db.set_fact("last_upkeep", clock.stamp())


def _trusted_time(space: Workspace) -> datetime:
    """A time that two readings of the clock agree has passed.

    It follows the clock from one upkeep to the next by a week at most, so a leap ahead deletes nothing at first.
    """
    earlier = space.db.fact("trusted_time") or space.db.fact("last_upkeep") or space.consent.since
    return min(datetime.fromisoformat(earlier), clock.now()) if earlier else clock.now()
