"""The skip rules that there have been. Removing one lets in only what is typed from then on."""

import contextlib
import os
from collections.abc import Sequence
from datetime import UTC, datetime

from goodcall import clock
from goodcall.locations import Locations
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import matches
from goodcall.store.ledger import Ledger, LedgerEvent


class SkipRules(LedgerEvent, tag="skip_rules"):
    """A change in the skip rules."""

    added: list[str]
    removed: list[str]
    since: str  # when the config was changed, which may have been while the daemon was stopped


class SkipHistory:
    def __init__(self, ledger: Ledger, locations: Locations) -> None:
        self._ledger, self._locations = ledger, locations
        self._added_at: dict[str, str] = {}  # the rules that hold now
        self._removed_at: dict[str, str] = {}
        for event in ledger.read(SkipRules):
            self._fold(event)

    def follow(self, rules: Sequence[str]) -> None:
        """Records how today's rules differ from those last seen."""
        added, removed = sorted(set(rules) - self._added_at.keys()), sorted(self._added_at.keys() - set(rules))
        if added or removed:
            changed_at = self._config_changed_at()
            # A rule that came from the environment goes without a change to any file.
            is_plausible = all(self._added_at[rule] < changed_at <= clock.stamp() for rule in removed)
            self._fold(self._ledger.append(SkipRules(added, removed, changed_at if is_plausible else clock.stamp())))

    def skipped_until(self, place: Place) -> str | None:
        """When the last of the removed rules that covered this place was removed."""
        return max((ts for rule, ts in self._removed_at.copy().items() if matches([rule], place)), default=None)

    def _fold(self, event: SkipRules) -> None:
        self._added_at |= dict.fromkeys(event.added, event.since)
        for rule in event.removed:
            self._added_at.pop(rule, None)
            self._removed_at[rule] = event.since

    def _config_changed_at(self) -> str:
        times = [0.0]
        for path in (self._locations.shared_config, self._locations.local_config):
            with contextlib.suppress(OSError):
                times.append(os.stat(path).st_ctime)
        return clock.stamp(datetime.fromtimestamp(max(times), UTC))
