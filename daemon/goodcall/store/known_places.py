"""Places that outlast their folders, so that a rule still applies after a worktree is deleted."""

import msgspec

from goodcall.privacy.places import Place, Places
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.database import Database
from goodcall.store.ledger import Ledger, LedgerEvent


class ProtectedPlace(LedgerEvent, tag="protected_place"):
    place: Place


def protected_places(ledger: Ledger) -> list[Place]:
    """The checkouts that a skip or offline rule has been seen to apply to."""
    return [event.place for event in ledger.read(ProtectedPlace)]


def protect_place(ledger: Ledger, place: Place) -> None:
    """Records the place in the ledger, so that a rebuilt database cannot defeat its rule either."""
    ledger.append(ProtectedPlace(_checkout_of(place)))


class KnownPlaces:
    def __init__(self, database: Database, ledger: Ledger) -> None:
        self._db, self._ledger = database, ledger
        saved = [msgspec.json.decode(place, type=Place) for (place,) in database.rows("SELECT place FROM checkouts")]
        protected = protected_places(ledger)
        self._saved, self._protected = set(saved), set(protected)
        self._places = Places([*protected, *saved])
        self._found: set[Place] = set()
        self._unreadable: set[str | None] = set()  # folders

    @property
    def has_unreadable(self) -> bool:
        """Whether some folder's repo could not be read, so that `apply_rules` is worth calling again."""
        return bool(self._unreadable)

    def find(self, cwd: str | None, remote: str | None, settings: Settings) -> Place:
        place = self._places.find(cwd, remote)
        self._remember(_checkout_of(place), settings)
        self._found.add(place)
        if place.unreadable is not None:
            self._unreadable.add(cwd)
        return place

    def seen(self) -> set[Place]:
        """Every checkout ever found, and every other folder found since the start."""
        return self._saved | self._protected | self._found

    def apply_rules(self, settings: Settings) -> None:
        """Protects the known checkouts that a new rule covers."""
        self._look_again(settings)
        for checkout in list(self._saved):
            self._remember(checkout, settings)

    def _look_again(self, settings: Settings) -> None:
        """Completes the places of indexed turns whose repo could not be read, or was stored without its host."""
        mended = self._unreadable.copy()  # taken out only at the end, or `status` would lose its warning meanwhile
        for (stored,) in self._db.rows("SELECT DISTINCT place FROM turns"):
            old = msgspec.json.decode(stored, type=Place)
            if not old.cwd or (old.addresses and not old.unreadable):
                continue
            new = self.find(old.cwd, None, settings)
            if new.unreadable is not None:
                mended.discard(old.cwd)
            if not (old.unreadable or new.unreadable or new.is_worth_remembering):
                continue  # nothing is learnt, and `old` may have been filed under its repository since
            if old.repos and not old.unreadable:
                new = msgspec.structs.replace(old, addresses=new.addresses) if new.repo == old.repo else old
            if new != old:
                self._db.run("UPDATE turns SET place = ? WHERE place = ?", msgspec.json.encode(new), stored)
        self._unreadable -= mended

    def _remember(self, checkout: Place, settings: Settings) -> None:
        if not checkout.checkout or not checkout.is_worth_remembering:
            return
        if checkout not in self._protected and policy_for(checkout, settings).offline:
            protect_place(self._ledger, checkout)
            self._protected.add(checkout)
        if checkout not in self._saved:
            self._db.run(
                "INSERT OR REPLACE INTO checkouts VALUES (?, ?)", checkout.checkout, msgspec.json.encode(checkout)
            )
            self._saved.add(checkout)


def _checkout_of(place: Place) -> Place:
    return msgspec.structs.replace(place, cwd=place.checkout)
