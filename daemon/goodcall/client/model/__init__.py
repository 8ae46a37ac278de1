"""Choosing, testing and inspecting the language model, for `goodcall model`, `goodcall word` and setup."""
