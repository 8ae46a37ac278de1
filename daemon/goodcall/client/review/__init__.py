"""The review as the user sees it: `plain` for scripts and pipes, and `screen` for a terminal."""
