"""Drafting with the user's language model: map over chunks, merge, then check in calls that draft nothing."""
