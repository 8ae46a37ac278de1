"""A habit as drafted, on its way to the gate."""

from collections.abc import Sequence
from typing import NamedTuple

from goodcall.style.receipts.gate import Candidate, Citation


class DraftRule(NamedTuple):
    candidate: Candidate
    against: Sequence[Citation] = ()  # where the user asked for the reverse
