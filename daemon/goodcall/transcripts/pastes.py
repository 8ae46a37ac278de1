"""Finding the parts of a turn that its author pasted."""

import re

from goodcall.turn import Span

_MARKED = re.compile(r"(?ms)^ {0,3}```.*?(?:```|\Z)|^>[^\n]*")


def find_pastes(text: str, known: tuple[Span, ...] = ()) -> tuple[Span, ...]:
    return known or tuple(found.span() for found in _MARKED.finditer(text))
