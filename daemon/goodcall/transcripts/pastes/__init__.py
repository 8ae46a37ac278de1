"""Finding the parts of a turn that its author pasted. Hosts rarely mark them, so this goes by how they look."""

import re
from collections.abc import Iterable, Iterator

from goodcall.transcripts.pastes.chatbot import chatbot_prose
from goodcall.transcripts.pastes.lines import paragraphs_of
from goodcall.transcripts.pastes.program_output import program_output
from goodcall.transcripts.pastes.quotations import fences, goodcall_output, quotes, repeated_agent_words
from goodcall.transcripts.pastes.written_elsewhere import written_elsewhere
from goodcall.turn import Span

_SHORTEST = 25
_LONGEST_TYPED = 20_000
_TYPED_MARGIN = 5_000
_NOT_SPACE = re.compile(r"\S")


def find_pastes(text: str, marked: tuple[Span, ...] = (), agent_words: str = "") -> tuple[Span, ...]:
    """Sorted, disjoint spans of `text` that the user did not write, among them those that the host `marked`."""
    if len(text) < _SHORTEST and not marked and not text.startswith((">", "```")):
        return ()
    spans = _merged(text, [*marked, *fences(text), *goodcall_output(text)])
    gaps = list(_gaps(spans, len(text)))
    if sum(end - start for start, end in gaps) > _LONGEST_TYPED:  # nobody types this much: look only at its two ends
        spans = _merged(text, [*spans, (_TYPED_MARGIN, len(text) - _TYPED_MARGIN)])
        gaps = list(_gaps(spans, len(text)))
    rest = _blanked(text, spans)
    has_fences, has_output = bool(spans), False
    for start, end in gaps:
        paragraphs = paragraphs_of(text[start:end], start)
        output = list(program_output(paragraphs))
        has_output |= bool(output)
        spans += [*output, *repeated_agent_words(paragraphs, agent_words)]
    prose = paragraphs_of(rest)
    elsewhere = list(written_elsewhere(rest, prose, has_output or has_fences))
    chat = chatbot_prose(prose, explained=has_output or bool(elsewhere or marked))
    return tuple(_merged(text, [*spans, *quotes(rest), *elsewhere, *chat]))


def _blanked(text: str, spans: list[Span]) -> str:
    """`text` with spaces in place of `spans`, so that offsets still hold."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], " " * (end - start - 1), "\n"]
        position = end
    return "".join([*pieces, text[position:]])


def _gaps(spans: list[Span], length: int) -> Iterator[Span]:
    position = 0
    for start, end in [*spans, (length, length)]:
        if start > position:
            yield position, start
        position = end


def _merged(text: str, spans: Iterable[Span]) -> list[Span]:
    """Joins spans that overlap, or have only space between them."""
    merged: list[Span] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if merged and not _NOT_SPACE.search(text, merged[-1][1], max(start, merged[-1][1])):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
