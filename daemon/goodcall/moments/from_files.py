"""The user's decisions, for a command that runs without the daemon or its database."""

from collections.abc import Iterable

from goodcall.locations import Locations
from goodcall.moments.decisions import Decisions
from goodcall.moments.forgotten import Forgotten
from goodcall.moments.keep_rule import keep_rule, keeps_all
from goodcall.moments.skip_history import SkipHistory
from goodcall.privacy.places import Place, Places
from goodcall.settings import Settings
from goodcall.store.consent import Consent
from goodcall.store.kept_out import keys_of, read_keys
from goodcall.store.known_places import protected_places
from goodcall.store.ledger import Ledger
from goodcall.turn import Turn


class DecisionsOnDisk:
    def __init__(self, locations: Locations) -> None:
        self._locations, self._ledger = locations, Ledger(locations.ledger)
        self._decisions, self._forgotten = Decisions(self._ledger), Forgotten(self._ledger)
        self.places = Places(protected_places(self._ledger))

    def place_of(self, turn: Turn) -> Place:
        return self.places.find(turn.cwd, turn.remote)

    def turned_down(self, turns: Iterable[Turn]) -> list[str]:
        """The ids of those that the user has dropped or forgotten."""
        return [turn.id for turn in turns if self._decisions.is_turned_down(turn.id, self._forgotten)]

    def may_keep_all(self, turns: Iterable[Turn], settings: Settings) -> bool:
        consent, skips = Consent.from_ledger(self._ledger), SkipHistory(self._ledger, self._locations)
        keys = set(read_keys(self._locations.kept_out))
        rule = keep_rule(settings, consent, self._forgotten, skips, lambda turn: not keys.isdisjoint(keys_of(turn)))
        return keeps_all(rule, turns, self.place_of)
