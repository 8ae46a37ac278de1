"""The session-summary preset. It quotes and counts what a transcript shows, and guesses nothing."""
