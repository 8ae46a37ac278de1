"""Trains and measures the built-in detector. See docs/detector.md."""
