"""The built-in detector: decides, with no language model, which turns are moments of good judgment."""

from goodcall.capture.screen.pool import ScreenPool
from goodcall.capture.screen.screen import Screen

__all__ = ["Screen", "ScreenPool"]
