"""Which of the ledger's events go into an archive."""

from typing import get_args

from goodcall.moments.decisions import Drop, Edit, Finish, Keep, Plain
from goodcall.moments.forgotten import Forget
from goodcall.store.known_places import ProtectedPlace
from goodcall.store.ledger import Ledger
from goodcall.style.ledger_events import StyleEvent

ReviewDecision = Keep | Edit | Plain | Drop | Finish
# An event of any other kind stays on its machine: consent above all, and whatever a later release adds.
CarriedEvent = ReviewDecision | Forget | ProtectedPlace | StyleEvent


def carried_events(ledger: Ledger) -> list[CarriedEvent]:
    return ledger.read(*get_args(CarriedEvent))
