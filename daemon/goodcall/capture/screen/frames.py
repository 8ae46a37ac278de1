"""The shapes of a plainly reasoned turn: a decision, a doubt or a fact, joined to its reason."""

# ruff: noqa: E501

import re

from goodcall.capture.screen.errands import ERRAND, IDLE_ACT, IDLE_REASON
from goodcall.moments.judgment import Category

_LONGEST = 700  # in a longer turn one such sentence says little about the whole

_GAP = r"(?:[^.?!\n]|\.(?=\w))"
_START = r"(?:^|(?<!e\.g)[.?!,;:\n] ?|- )(?:(?:no|ok|okay|but|and|so|please|pls|hm+|wait|actually|just|also|yes|yeah|nah|nope|oh|well|then|definitely|really) ){0,3}"
_SETTING = r"(?:(?:in|for|on|inside) (?:the|this|that) \w+(?: \w+)? )?"
_CLAUSE = rf"(?!{IDLE_REASON})[^\s.?!]++(?: [^\s.?!]++)?"
_REFUSAL = rf"(?:don't|dont|do not|never|stop(?= \w+ing\b)|avoid|let'?s not|no need (?:to|for)|(?:we|you|it) (?:shouldn't|should not|must not)) (?!{IDLE_ACT})"
_BECAUSE = r"(?:[,;:.]{1,3}| ?[—-])? \(?(?:because|cause|cuz|coz|bc|since|otherwise|or else|as(?= (?:it|we|they)\b)),? "
_FACT = r"(?:it|that|this|they|there|we|you|nobody|no one|(?:the|our|their|those|these) \w+(?: \w+)?)(?:'s|'d|'ll|'re| (?:is|are|isn't|aren't|has|have|can't|won't|would|will|doesn't|relies|depends|needs|hides|breaks|only|already|never|always))\b"

_FRAMES: dict[str, tuple[Category, str]] = {
    "refusal_because": (
        "course-correction",
        rf"{_START}{_SETTING}(?:{_REFUSAL}|i (?:don't|do not) want (?!to )|we (?:can't|cannot) (?=just|use|rely|assume|trust|store|change|drop|remove|expose|keep)){_GAP}{{1,120}}?{_BECAUSE}{_CLAUSE}",
    ),
    "because_refusal": (
        "course-correction",
        rf"{_START}(?:because|since) {_CLAUSE}{_GAP}{{2,120}}?, (?:please )?{_REFUSAL}",
    ),
    "instead_because": (
        "course-correction",
        rf"{_START}(?:let'?s )?(?:use|keep|put|store|return|call) {_GAP}{{1,60}}? (?:instead|rather than|not) {_GAP}{{0,60}}?{_BECAUSE}{_CLAUSE}",
    ),
    "refusal_fact": (
        "course-correction",
        rf"{_START}{_REFUSAL}{_GAP}{{2,80}}?(?:[,;:]| [—-]) (?!{IDLE_REASON}){_FACT} {_CLAUSE}",
    ),
    "cut_fact": (
        "scope-discipline",
        rf"{_START}(?:let'?s )?(?:(?:skip|drop|defer|postpone) (?!{IDLE_ACT}){_GAP}{{2,60}}?|leave {_GAP}{{2,50}}?\bout\b{_GAP}{{0,20}}?)"
        rf"(?:{_BECAUSE}|[,;:] (?:{_FACT}|nobody|no one) ){_CLAUSE}",
    ),
    "edge_case": (
        "bug-catch",
        rf"{_START}(?:won't|wouldn't|doesn't|wont|doesnt) (?:that|this|it) (?!be (?:\w+ )?(?:great|nice|good|cool|fun|better|easier)|look|feel){_GAP}{{3,80}}? (?:when|if|whenever) {_CLAUSE}",
    ),
    "design_payoff": (
        "proactive-design",
        rf"{_START}(?:let'?s )?(?:keep|make|inject|store|split|separate|pass|derive|extract) {_GAP}{{12,120}}?"
        rf"[,.] (?:then|that way|so that) (?:we|they|tests|callers) (?:can|could|don't|never|won't) {_CLAUSE}",
    ),
    "fact_consequence": (
        "domain-insight",
        rf"{_START}(?:the|our|their) \w+(?: \w+)? (?:only|never|always) \w+s? {_GAP}{{8,80}}?, so (?!(?:just|please|go|grab|be|take|wait|try|give|check|ignore|don't worry)\b){_CLAUSE}",
    ),
}
_COMPILED = {name: (category, re.compile(pattern)) for name, (category, pattern) in _FRAMES.items()}
_ERRAND = re.compile(ERRAND)


def plain_reasoning(text: str) -> Category | None:
    """The category of the first frame that `text` fits. Takes the lower-case text that `features.normalized` gives."""
    if len(text) > _LONGEST:
        return None
    text = re.sub(r"[ \t]+", " ", text).strip()
    for category, frame in _COMPILED.values():
        if (found := frame.search(text)) and not _ERRAND.search(found[0]):
            return category
    return None
