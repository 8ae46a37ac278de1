"""Bounding a turn's text, so that a huge paste costs no more than a large one."""

import re

from goodcall.turn import Span

LONGEST_TURN = 200_000  # characters
CUT = "\n[…]\n"

_SHORTEST_PASTE_KEPT = 2_000
_EDGE_REACH = 2_000


def shortened(text: str, pastes: tuple[Span, ...]) -> tuple[str, tuple[Span, ...]]:
    """`text` with at most LONGEST_TURN characters, and where its marked pastes then lie.

    The pastes lose their middles first, which spares what the user typed between them.
    """
    if len(text) <= LONGEST_TURN:
        return text, pastes
    own_length = len(text) - sum(end - start for start, end in pastes)
    share = max((LONGEST_TURN - own_length) // max(1, len(pastes)), _SHORTEST_PASTE_KEPT)
    text, pastes = _without(
        text, pastes, [_middle(text, paste, share) for paste in pastes if paste[1] - paste[0] > share]
    )
    if len(text) <= LONGEST_TURN:
        return text, pastes
    return _without(text, pastes, [_middle(text, (0, len(text)), LONGEST_TURN)])


def _middle(text: str, span: Span, kept: int) -> Span:
    """What must go for `kept` characters to remain. It ends between lines or words, so that no secret is split."""
    half = (kept - len(CUT)) // 2
    start, end, reach = span[0] + half, span[1] - half, min(half, _EDGE_REACH)
    return start - _to_edge(text[start - reach : start][::-1]), end + _to_edge(text[end : end + reach])


def _to_edge(text: str) -> int:
    edge = re.search(r"\n", text) or re.search(r"\s", text)
    return edge.end() if edge else 0


def _without(text: str, pastes: tuple[Span, ...], cuts: list[Span]) -> tuple[str, tuple[Span, ...]]:
    """`text` with CUT in place of each of the sorted `cuts`."""
    kept_from, kept_to = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    moved, removed, passed = [], 0, 0
    for offset in (edge for paste in pastes for edge in paste):
        while passed < len(cuts) and cuts[passed][1] <= offset:
            removed += cuts[passed][1] - cuts[passed][0] - len(CUT)
            passed += 1
        moved.append(min(offset, kept_to[passed]) - removed)
    spans = tuple((start, end) for start, end in zip(moved[::2], moved[1::2], strict=True) if start < end)
    return CUT.join(text[start:end] for start, end in zip(kept_from, kept_to, strict=True)), spans
