"""Keeping the index within the user's rules and retention, and backed up."""

import structlog

from goodcall import clock
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.backup import erase_copies, write_backup
from goodcall.style.knowledge import lookback_days

log = structlog.get_logger()

_COPIES_LEFT = "skipped_copies_left"  # set until the erasing is complete, so that a crash or a full disk only delays it


def apply_rules(space: Workspace, settings: Settings) -> None:
    """A skipped repo is not indexed, even if its turns were here before the rule."""
    space.places.apply_rules(settings)
    skipped = [place for place in space.turns.places() if policy_for(place, settings).skipped]
    if skipped:
        with space.stores.locked(), space.db.transaction():
            removed = space.turns.remove([id for place in skipped for id in space.turns.ids_at(place)])
            space.db.set_fact(_COPIES_LEFT, "yes")
        log.info("skipped_turns_removed", turns=removed)
    if space.db.fact(_COPIES_LEFT):
        erase_copies(space.db, space.locations)
        space.db.set_fact(_COPIES_LEFT, "")


def daily_upkeep(space: Workspace) -> None:
    """Does nothing if it last ran under a day ago."""
    if (space.db.fact("last_upkeep") or "") > clock.ago(days=1):
        return
    space.db.check()  # a clean start does not, and a damaged index must not replace a sound backup
    settings = space.config.current()
    days = max(settings.index.retention_days, lookback_days(settings, space.locations))
    # A capture keeps its turn: that is what lets it be worded later.
    space.turns.remove(set(space.turns.ids_before(clock.ago(days=days))) - space.moments.captured_ids())
    space.checkpoints.prune_vanished()
    write_backup(space.db, space.locations.index_backup)
    space.db.set_fact("last_upkeep", clock.stamp())
