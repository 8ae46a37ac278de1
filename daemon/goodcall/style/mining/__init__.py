"""Finds working-style rules in a user's turns. Whoever drafts a rule, the receipts gate decides."""

from goodcall.style.mining.meaning import MiningCancelledError
from goodcall.style.mining.miner import mine
from goodcall.style.mining.recognition import match_memory, restatements

__all__ = ["MiningCancelledError", "match_memory", "mine", "restatements"]
