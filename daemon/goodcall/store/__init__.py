"""Everything on disk: the two stores, the ledger and the SQLite state."""
