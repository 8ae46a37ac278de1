"""The built-in detector: decides, with no language model, which turns are moments of good judgment."""

from goodcall.judgment.screen.screen import Screen

__all__ = ["Screen"]
