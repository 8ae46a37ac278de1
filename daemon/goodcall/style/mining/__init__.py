"""Finds working-style rules in a user's turns. Whoever drafts a rule, the receipts gate decides."""
