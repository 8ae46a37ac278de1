"""Trains the parser that the built-in writer reads with."""
