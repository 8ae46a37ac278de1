"""From a decision and its reason to two sentences of reported speech."""
