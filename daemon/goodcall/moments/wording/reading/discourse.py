"""Reading a turn as a row of clauses, each joined to the one before it by a link such as "because"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from goodcall.moments.syntax import parse
from goodcall.moments.wording.reading.mending import mended
from goodcall.moments.wording.reading.moves import Move
from goodcall.moments.wording.reading.nodes import Node, trees
from goodcall.moments.wording.reading.segments import Link, Segment, lead_in, link_in, segments
from goodcall.moments.wording.reading.splices import split_at_splices
from goodcall.moments.wording.reading.stance import move_of, unwrapped
from goodcall.moments.wording.reading.tokens import Token, parser_words
from goodcall.moments.wording.word_classes import CONDITIONS, words
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Span, Turn

_QUALIFIES = re.compile(
    r"(?:but )?(?:unless|except|only (?:if|when|in|on|for|after|with|where)|until|provided|assuming|as long) "
)
_WAVES_OFF = re.compile(
    r"(?i)[ ,.-]{1,4}(?:(?:but |and )?(?:which|that|this)(?:['’]?s| is) (?:fine|ok|okay|intended|intentional|expected"
    r"|by design|wrong|not (?:fully )?true)|as (?:expected|intended)|on purpose|or so)\b"
    r"|\? {0,2}(?:no|nope|nah|probably not)[,.!]"
)
_LIMITING = words("if when whenever unless once for in on with without only except until after before")
_TAKES_FACT = words("check ensure verify see know confirm assert sure show prove mean say")
_OPENING = words("i we you it this they there let can could should why what do maybe if when")
_PARTING = words("because since so otherwise whereas")
_HARMLESS_MARKS = words(", . ? !")


class Clause(NamedTuple):
    link: Link
    span: Span
    move: Move | None = None  # None if it was not understood
    opens: bool = False  # it is the first of its sentence
    limits: bool = False  # it is a loose phrase such as "for admins only", on which its neighbours depend
    is_asked: bool = False  # it ends in a question mark, with no hint of the answer


def read_clauses(turn: Turn, context: LeakContext) -> list[Clause]:
    folder = (turn.remote or turn.cwd or "").rstrip("/").removesuffix(".git")
    read = split_at_splices(segments(turn, replace(context, repo=context.repo or folder)))
    clauses: list[Clause] = []
    for segment, arcs in zip(read, parse([parser_words(segment.tokens) for segment in read]), strict=True):
        found = list(_clauses([mended(root) for root in trees(segment.tokens, arcs)], segment))
        clauses += found or [Clause(segment.link, segment.span, opens=segment.opens)]
    for at, clause in enumerate(clauses):
        if _is_undone(clause, turn.text) or _is_limited(clauses, at):
            clauses[at] = clause._replace(move=None)
    return clauses


def _clauses(roots: list[Node], segment: Segment) -> Iterator[Clause]:
    parts = sorted((part for root in roots for part in _separated(root)), key=lambda part: part.in_order()[0].at)
    parts = _with_conditions(parts)
    lead: list[str] = []
    is_first = True
    for part in parts:
        said, node = _without_lead_in(part)
        lead += said
        if node is None:
            continue
        is_last, move = part is parts[-1], None
        lacks_object = not is_last and node.in_order()[-1].lemma in _TAKES_FACT  # "check that" run on without "that"
        lacks_object |= node.lemma == "ensure" and not node.child("ccomp")
        if _is_whole(node, segment.tokens) and not lacks_object and (is_first or said or _starts_clearly(node)):
            move = move_of(node, asked=segment.is_question and is_last, leading=segment.is_leading and is_last)
        link = segment.link if is_first else link_in(lead, "pause")
        if link == "since":  # it may as well tell a time or a manner: "as we did before"
            link, move = "because", None if node.is_past or node.lemma == "do" else move
        limits = not move and node.words[0] in _LIMITING
        is_asked = segment.is_question and is_last and not segment.is_leading and bool(move and move.plain)
        yield Clause(link, node.span, move, is_first and segment.opens, limits, is_asked)
        lead, is_first = [], False


def _with_conditions(parts: list[Node]) -> list[Node]:
    """Joins an "if" clause that the parser left alone to the clause after it, or else to the one before."""
    for at, part in enumerate(parts):
        mark = part.child("mark")
        if mark and mark.word in CONDITIONS and len(parts) > 1:
            host = at + 1 if at + 1 < len(parts) else at - 1
            joined = parts[host].plus(replace(part, label="advcl"))
            return _with_conditions([joined if other is parts[host] else other for other in parts if other is not part])
    return parts


def _separated(node: Node) -> list[Node]:
    """A clause, and those at its edges that can stand alone though the parser hung them from it."""
    said, inner = node.in_order(), unwrapped(node)[0]
    first = len(lead_in(node.words))
    for head in node.walk():
        for child in head.children:
            own = child.in_order()
            is_at_edge = own[-1].at == said[-1].at or (own[0].at <= said[min(first, len(said) - 1)].at and head is node)
            if is_at_edge and _stands_alone(child, head, is_top=head in (node, inner)):
                joins = [join for join in head.every("cc") if 0 < own[0].at - join.at < 3]
                for join in joins:
                    child = child.plus(join)
                return [*_separated(node.without(child, *joins)), *_separated(child)]
    return [node]


def _stands_alone(child: Node, head: Node, *, is_top: bool) -> bool:
    if child.word == "given" and child.label in ("prep", "advcl"):
        return True
    if child.words[:3] in (["so", "no", "need"], ["no", "need", "for"], ["no", "need", "to"]):
        return child.label in ("conj", "dep", "appos", "npadvmod")
    if not (child.is_verb and child.subject):
        return False
    if child.label in ("advcl", "conj", "ccomp") and child.words[0] in _PARTING:
        return True
    if not (is_top and head.is_verb):
        return False
    if child.label == "advcl":
        return child.words[0] == "as" and child.words[1] not in ("if", "though") and head.words.count("as") == 1
    return child.label in ("conj", "parataxis", "dep") or (child.label == "ccomp" and child.at < head.at)


def _without_lead_in(node: Node) -> tuple[list[str], Node | None]:
    if node.word == "given" and (inner := node.child("pcomp", "ccomp", "advcl")):
        return [node.word], replace(inner.without(inner.child("mark")), label="ROOT")
    said, opening = node.in_order(), lead_in(node.words)
    lead = said[: len(opening)]
    if len(lead) == len(said):
        return opening, None
    if any(part not in lead for opener in lead for part in opener.walk()):
        return [], node
    stray_joins = takewhile(lambda part: part.label == "cc" and not part.children, reversed(said))
    return opening, replace(node.without(*lead, *stray_joins), label="ROOT")


def _starts_clearly(node: Node) -> bool:
    """With no comma or link before it, "the clocks go back" may be the end of "the night the clocks go back"."""
    first = node.in_order()[0]
    return first.after_comma or first.word in _OPENING


def _is_whole(node: Node, tokens: list[Token]) -> bool:
    """Whether its words stand together, with no stray word or meaningful mark among them."""
    places = {part.at for part in node.walk()}
    return all(at in places or tokens[at].text in _HARMLESS_MARKS for at in range(max(0, min(places)), max(places)))


def _is_undone(clause: Clause, text: str) -> bool:
    """Whether what follows a clause limits it, or takes it back."""
    if _WAVES_OFF.match(text, clause.span[1]):
        return True
    rest = text[clause.span[1] : clause.span[1] + 40].lower().lstrip(" ,-(\n")
    return bool(_QUALIFIES.match(rest))


def _is_limited(clauses: list[Clause], at: int) -> bool:
    if at and not clauses[at].opens and clauses[at - 1].limits:
        return True
    return any(after.limits and not after.opens for after in clauses[at + 1 : at + 2])
