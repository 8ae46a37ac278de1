"""From a human turn to a stored entry: screen, wording, capture and review."""
