"""The open state that capture, review and the audit all work on."""

from goodcall.config import LiveConfig
from goodcall.locations import Locations
from goodcall.moments.forgotten import Forgotten, GuardedIndex
from goodcall.moments.queue import MomentQueue
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.checkpoints import Checkpoints
from goodcall.store.consent import Consent, has_consent
from goodcall.store.database import Database
from goodcall.store.known_places import KnownPlaces
from goodcall.store.ledger import Ledger
from goodcall.store.stores import Stores
from goodcall.store.turn_index import IndexedTurn


class Workspace:
    def __init__(self, locations: Locations, config: LiveConfig, ledger: Ledger, database: Database) -> None:
        self.locations, self.config, self.ledger, self.db = locations, config, ledger, database
        self.forgotten = Forgotten(ledger)
        self.turns = GuardedIndex(database, self.forgotten)
        self.moments = MomentQueue(database)
        self.checkpoints = Checkpoints(database)
        self.places = KnownPlaces(database, ledger)
        self.stores = Stores(locations, database)
        self.start_problems: dict[str, str] = {}  # by area: what went wrong while the state was opened

    @property
    def consent(self) -> Consent:
        return Consent.from_ledger(self.ledger)

    def has_consent(self) -> bool:
        return has_consent(self.locations, self.ledger)

    def may_keep(self, item: IndexedTurn, consent: Consent, settings: Settings) -> bool:
        """Whether the user's decisions allow this turn into the index."""
        return not (
            consent.was_withheld(item.turn.ts)
            or self.forgotten.covers(item)
            or policy_for(item.place, settings).skipped
        )

    def is_turned_down(self, id: str) -> bool:
        """Whether the user has dropped or forgotten this moment."""
        return self.ledger.names("drop", id) or self.ledger.names("forget", id)

    def is_undecided(self, id: str) -> bool:
        """Whether a turn may get a moment: it has none, and the user has not turned one down."""
        return not (self.is_turned_down(id) or self.moments.get(id))
