"""goodcall inside the agent: its hook, its skills, and putting them in place."""
