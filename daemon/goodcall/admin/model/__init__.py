"""Choosing a language model, and trying it."""
