"""The open state that capture, review and the audit all work on."""

from goodcall.config import LiveConfig
from goodcall.locations import Locations
from goodcall.moments.admission import Admission
from goodcall.moments.decisions import Decisions
from goodcall.moments.drafting import is_anonymized, leak_context
from goodcall.moments.forgotten import Forgotten
from goodcall.moments.judgment import Assessment
from goodcall.moments.moment import Moment
from goodcall.moments.queue import MomentQueue
from goodcall.privacy.leaks import LeakContext
from goodcall.privacy.places import Place
from goodcall.privacy.repo_rules import policy_for
from goodcall.store.checkpoints import Checkpoints
from goodcall.store.consent import Consent, has_consent
from goodcall.store.database import Database
from goodcall.store.known_places import KnownPlaces
from goodcall.store.later_reads import LaterReads
from goodcall.store.ledger import Ledger
from goodcall.store.search_index import SearchIndex
from goodcall.store.session_index import SessionIndex
from goodcall.store.stores import Stores
from goodcall.store.turn_index import IndexedTurn, TurnIndex


class Workspace:
    def __init__(self, locations: Locations, config: LiveConfig, ledger: Ledger, database: Database) -> None:
        self.locations, self.config, self.ledger, self.db = locations, config, ledger, database
        self.decisions = Decisions(ledger)
        self.forgotten = Forgotten(ledger)
        self.turns = TurnIndex(database)
        self.admission = Admission(locations, config, ledger, database, self.forgotten)
        self.search = SearchIndex(database)
        self.sessions = SessionIndex(database)
        self.moments = MomentQueue(database, config)
        self.checkpoints = Checkpoints(database)
        self.later_reads = LaterReads(database)
        self.places = KnownPlaces(database, ledger)
        self.stores = Stores(locations, database)
        self.start_problems: dict[str, str] = {}  # by area: what went wrong while the state was opened

    @property
    def consent(self) -> Consent:
        return Consent.from_ledger(self.ledger)

    def has_consent(self) -> bool:
        return has_consent(self.locations, self.ledger)

    def is_skipped(self, place: Place) -> bool:
        return policy_for(place, self.config.current()).skipped

    def is_anonymized(self, item: Moment | IndexedTurn) -> bool:
        """Whether this turn's entry must be anonymized, under today's rules and the user's promotion."""
        policy = policy_for(item.place, self.config.current())
        return is_anonymized(policy, promoted=item.turn.id in self.decisions.plain)

    def leak_context(self, item: Moment | IndexedTurn) -> LeakContext:
        """What the gates must keep out of this turn's entry, under today's rules and the user's promotion."""
        promoted = item.turn.id in self.decisions.plain
        return leak_context(item.turn, item.place, self.config.current(), promoted=promoted)

    def assessment(self, id: str) -> Assessment | None:
        """What the screen said of this turn, if it has run."""
        screened = self.turns.screened(id)
        return Assessment(*screened) if screened else None

    def is_turned_down(self, id: str) -> bool:
        """Whether the user has dropped or forgotten this moment."""
        return self.decisions.is_turned_down(id, self.forgotten)

    def is_undecided(self, id: str) -> bool:
        """Whether a turn may get a moment: it has none, and the user has not turned one down."""
        return not (self.is_turned_down(id) or self.moments.get(id))
