"""Review: what the user sees of a session's moments, and what they decide about them.

`listing` shows, `actions` checks and records in the ledger (`decisions`), and `settling` makes the stores agree.
"""
