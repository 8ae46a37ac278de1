"""Splitting what people type into sentences. The detector has its own splitter, on which its weights depend."""

import re
from collections.abc import Iterator

from goodcall.turn import Span

_END = re.compile(
    r"(?<![.!?…])(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!^\d)(?<!\s\d)[.!?…]++[\"”')\]*]{0,3}+(?=\s|\Z)"
    r"|(?<=[a-z]{2})\.{2,4}+(?=[A-Za-z]{2})|[。！？]++|\n\s*+|(?<=\s)(?=\d[.)] [A-Za-z])",
    re.MULTILINE,
)
# A sentence that stops on one of these words goes on, whatever the punctuation says.
_DANGLING = re.compile(
    r"(?i)\b(?:never|ever|don['’]?t|(?:do|should|must) not|to|if|unless|and|or|the|a|without)[.…]*\s*$"
)
_CARRIES_ON = re.compile(r"(?i)\s{0,8}(?:unless|except|(?:but )?only (?:if|when)|but not|as long as)\b")


def sentence_spans(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentences of `text[start:end]`, as offsets into `text`. A line break ends one too."""
    for mark in _END.finditer(text, start, end):
        stop = mark.end()
        if _DANGLING.search(text, max(start, mark.start() - 24), mark.start() + 1) or _CARRIES_ON.match(
            text, stop, end
        ):
            continue
        if (span := trimmed(text, start, stop))[0] < span[1]:
            yield span
        start = stop
    if (span := trimmed(text, start, end))[0] < span[1]:
        yield span


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())
