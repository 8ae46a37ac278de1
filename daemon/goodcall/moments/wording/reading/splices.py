"""Finding the commas that join two whole clauses, which the parser often reads as one."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from goodcall.moments.syntax import parse
from goodcall.moments.wording.reading.nodes import Node, trees
from goodcall.moments.wording.reading.segments import Segment, lead_in, link_in
from goodcall.moments.wording.reading.tokens import Token, parser_words
from goodcall.moments.wording.word_classes import CONDITIONS

_Shape = Literal["fact", "order", "condition", "part"]

_SURE_OF_ROOT = 0.7


class _Piece(NamedTuple):
    """The words between two commas."""

    start: int  # among the segment's tokens, after `lead`
    lead: list[str]
    tokens: list[Token]


def split_at_splices(segments: list[Segment]) -> list[Segment]:
    """Each piece is parsed alone, and a whole clause that follows another becomes a segment."""
    pieces = [list(_pieces(segment.tokens)) for segment in segments]
    listed = [piece for own in pieces if len(own) > 1 for piece in own]
    parsed = zip(listed, parse([parser_words(piece.tokens) for piece in listed]), strict=True)
    shapes = (_shape(trees(piece.tokens, arcs)) for piece, arcs in parsed)
    found: list[Segment] = []
    for segment, own in zip(segments, pieces, strict=True):
        found += _split(segment, _openers(own, [next(shapes) for _ in own])) if len(own) > 1 else [segment]
    return found


def _pieces(tokens: list[Token]) -> Iterator[_Piece]:
    said, start = [token.text for token in tokens], 0
    while start < len(tokens):
        lead = lead_in(said[start:])
        start += len(lead)
        end = said.index(",", start) if "," in said[start:] else len(said)
        if end > start:
            yield _Piece(start, lead, tokens[start:end])
        start = end


def _shape(roots: list[Node]) -> _Shape:
    if not roots:
        return "part"
    root = roots[0]
    first = root.in_order()[0]
    if first.word in CONDITIONS:
        return "condition"
    if (
        not root.is_verb
        or root.sureness < _SURE_OF_ROOT
        or root.child("mark")
        or first.word in ("which", "who", "where")
    ):
        return "part"
    if root.subject:
        return "fact" if root.is_finite else "part"
    return "order" if root.tag == "VB" and "to" not in root.auxiliaries else "part"


def _openers(pieces: list[_Piece], shapes: list[_Shape]) -> list[_Piece]:
    """The pieces at which a new clause starts."""
    found: list[_Piece] = []
    follows_clause = False
    for at, (piece, shape) in enumerate(zip(pieces, shapes, strict=True)):
        is_whole = shape in ("fact", "order")
        governs_next = shape == "condition" and shapes[at + 1 : at + 2] in (["fact"], ["order"])
        if follows_clause and (shape == "fact" or governs_next or (shape == "order" and not _is_listed(pieces, at))):
            found.append(piece)
            follows_clause = False
        follows_clause = follows_clause or is_whole
    return found


def _is_listed(pieces: list[_Piece], at: int) -> bool:
    """In "don't cache, log or store it", the later verbs share the first one's "don't"."""
    later = {word for piece in pieces[at:] for word in (*piece.lead, *(token.text for token in piece.tokens))}
    return bool({"or", "nor", "and"} & later) and pieces[at].tokens[0].text != "let"


def _split(segment: Segment, openers: list[_Piece]) -> Iterator[Segment]:
    start, link, opens = 0, segment.link, segment.opens
    for piece in openers:
        tokens = segment.tokens[start : piece.start - len(piece.lead)]
        yield Segment(link, (tokens[0].span[0], tokens[-1].span[1]), tokens, opens)
        start, link, opens = piece.start, link_in(piece.lead, "pause"), False
    tokens = segment.tokens[start:]
    yield segment._replace(link=link, span=(tokens[0].span[0], segment.span[1]), tokens=tokens, opens=opens)
