"""The `goodcall` command."""
