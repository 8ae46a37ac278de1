"""Checking an outline against its source, whoever wrote the outline."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from goodcall.outline.labels import HEDGE, UNTITLED
from goodcall.outline.markdown import sentences
from goodcall.outline.tree import Node, walk

NEUTRAL_LABELS = (
    *("Summary", "Overview", "Context", "Purpose", "Mechanism", "Actor", "Location", "Timing", "Certainty", "Scope"),
    *("Trigger", "Question", "Method", "Observed", "Inferred", "Next", "Changes", "Steps", "Result", "Reason"),
    *("Status", UNTITLED),
)
_WORD = re.compile(r"\d++(?>[.,]\d++)*+|[^\W\d_]++(?:'[a-z]++)?|→")
_FUNCTION_WORD = re.compile(
    r"an?|the|and|of|to|in|on|at|by|for|with|from|as|is|are|was|were|be|been|it|its|this|that|these|those|i|we|they"
    r"|there|has|have|had|do|does|did|which|also|then|first|next|finally"
)
_NEGATION = re.compile(r"\b(?:no|not|never|none|nothing|nobody|neither|without|cannot)\b|n['’]t\b", re.IGNORECASE)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_LITERAL = re.compile(r"`[^`]++`|\d++(?>[.,]\d++)*+")
_LEAST_KEPT = 0.6  # of a sentence's content words


class Flaw(NamedTuple):
    kind: str  # safe to show
    detail: str  # holds the text's words, so it is only for the model that wrote the outline


def content_words(text: str) -> set[str]:
    return set(_stems(text))


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(text))


def _stems(text: str) -> dict[str, str]:
    words = _WORD.findall(_NEGATION.sub(" ", text).lower().replace("’", "'"))
    bare = (word.partition("'")[0] for word in words)
    return {_ENDING.sub("", word): word for word in bare if not _FUNCTION_WORD.fullmatch(word)}


def flaws(source: Sequence[Node], outline: Sequence[Node]) -> Iterator[Flaw]:
    """Yields where `outline` strays from `source`, the built-in outline, which has all the words, a claim a node."""
    claims = [sentence for each in walk(source) if each.role != "verbatim" for sentence in sentences(each.text)]
    claims = [claim for claim in claims if claim not in NEUTRAL_LABELS]
    nodes = [each for each in walk(outline) if each.role != "verbatim"]
    whole = " ".join(each.text for each in nodes)
    known = content_words(" ".join(claims))
    for each in nodes:
        is_label = each.role in ("concept", "attribute") and each.text in NEUTRAL_LABELS
        if not is_label and (new := [word for stem, word in _stems(each.text).items() if stem not in known]):
            yield Flaw("words that are not in the text", ", ".join(new))
    kept, literals = content_words(whole), set(_LITERAL.findall(whole))
    for claim in claims:
        words = content_words(claim)
        if len(words & kept) < _LEAST_KEPT * len(words) or not literals.issuperset(_LITERAL.findall(claim)):
            yield Flaw("a statement left out", claim)
    yield from _changed_force(claims, nodes)


def _hedges(text: str) -> set[str]:
    return {hedge.lower() for hedge in HEDGE.findall(text)}


def _changed_force(claims: list[str], nodes: list[Node]) -> Iterator[Flaw]:
    """A hedge or a negation must stay with its own claim: in the node that states it, or in a ↪ directly below."""
    statements = [
        " ".join([each.text, *(child.text for child in each.children if child.role == "explanation")]) for each in nodes
    ]
    stated = {statement: content_words(statement) for statement in statements}
    claimed = {claim: content_words(claim) for claim in claims}
    for claim, words in claimed.items():
        closest = _closest(words, stated)
        if not any(_hedges(claim) <= _hedges(statement) for statement in closest):
            yield Flaw("a hedge lost", claim)
        if _NEGATION.search(claim) and not any(map(_NEGATION.search, closest)):
            yield Flaw("a negation lost", claim)
    for sentence in (sentence for each in nodes for sentence in sentences(each.text)):
        if _NEGATION.search(sentence) and not any(map(_NEGATION.search, _closest(content_words(sentence), claimed))):
            yield Flaw("a negation added", sentence)


def _closest(words: set[str], texts: dict[str, set[str]]) -> list[str]:
    shared = {text: len(words & others) for text, others in texts.items()}
    most = max(shared.values(), default=0)
    return [text for text, count in shared.items() if count == most]
