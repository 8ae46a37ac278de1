"""A dependency parser for English about software. It needs numpy, so it runs in a child process."""

import atexit

from goodcall.models.child import Child
from goodcall.moments.syntax.tree import ROOT, Arc

__all__ = ["ROOT", "Arc", "parse"]

_child = Child("goodcall.moments.syntax.worker", list[list[Arc]])
atexit.register(_child.close)


def parse(sentences: list[list[str]]) -> list[list[Arc]]:
    """An arc for each word of each sentence. Raises `ChildError` if the parser cannot run."""
    return _child.call(sentences, timeout=20) if sentences else []
