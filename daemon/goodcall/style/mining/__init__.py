"""Finds working-style rules in a user's turns. Whoever drafts a rule, the receipts gate decides."""

from goodcall.style.mining.meaning import MiningCancelledError
from goodcall.style.mining.miner import estimate_model_cost, mine
from goodcall.style.mining.recognition import match_memory, restatements

__all__ = ["MiningCancelledError", "estimate_model_cost", "match_memory", "mine", "restatements"]
