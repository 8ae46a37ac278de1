"""Review: what the user sees of a session's moments, and what they decide about them.

`request` says what is under review, `listing` shows it, and `actions` checks decisions and records them in the ledger.
"""
