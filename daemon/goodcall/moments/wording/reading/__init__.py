"""From the text of a turn to its clauses, each with what it does: ask, refuse, doubt or state."""
