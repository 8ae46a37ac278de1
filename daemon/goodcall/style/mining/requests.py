"""What a user asks of the agent: the clauses and sentences that are put as requests, and which side each takes."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from goodcall.protocol.audit_report import Layer
from goodcall.style.mining.remarks import Remark, is_negated
from goodcall.style.mining.terms import Spelling, terms_of
from goodcall.style.receipts.gate import Citation
from goodcall.style.receipts.sentences import CONDITION
from goodcall.turn import Span, Turn

_MOST_WORDS, _MOST_WORDS_HINTING = 30, 9
_FEWEST_TERMS = 2
_BULK = 0.7

_OPENING = (
    r"(?:(?:ok|okay|yes|yeah|nice|great|good|and|then|also|but|so|now|just|first|maybe|btw|again|please|pls"
    r"|(?:no|remember|note|important|reminder)(?= ?[,:]))\b[\s,:!-]{1,4}){0,4}"
)
_FROM_NOW_ON = r"(?:from now on|going forward|in (?:the )?future|in general|as a rule)[\s,:]{1,3}"
_ADDRESS = (
    r"(?:please |(?:you|we) (?:should |must |need to |have to )?|i want you to "
    r"|(?:make sure|remember) (?:to|you) )"
)
_GENERAL = re.compile(
    rf"(?i){_OPENING}(?:{_FROM_NOW_ON}{_ADDRESS}?(?P<after>.+)"
    rf"|{_ADDRESS}?(?P<absolute>(?:always|never(?! mind)|(?:don['’]?t|do not) ever|(?:whenever|every time) you) .+))"
)
_ASKING = (
    r"(?:(?:can|could|should|shall|would) (?:you|u|we)|(?:you|we) (?:should|must|need to|have to)|let['’]?s"
    r"|i (?:want|need) you to)"
)
_LEAD_IN = re.compile(rf"(?i){_OPENING}(?:{_ASKING} {_OPENING})?")
_ASKS = re.compile(
    rf"{_OPENING}(?:i think )?(?:{_ASKING}|(?:did|do|have) (?:you|we)|we need|always(?= )"
    r"|(?:you|we) (?:always|never|shouldnt|dont need)"
    r"|i (?:said|told you|prefer|dont (?:want|like)|want|would like)|id (?:like|prefer|rather))\b"
)
# An order opens with its verb, and not with a subject, a question word or a link to another clause.
_TELLS = re.compile(
    r"(?:the|an?|its?|this|thats?|these|those|they\w*|i|im|ive|ill|id|we|weve|were|you\w?e?|my|our|there\w?|here|all"
    r"|why|whats?|how|where|which|who|when|if|because|since|while|as|like|for|in|on|at|to|of|by|with|from|or|not|too"
    r"|instead|rather|after|before|once|is|are|was|does|did|can|should|would|will|\w{3,}+(?<=ing)|\w{4,}+(?<=[^e]ed)"
    r"|(?:\S++ ){1,2}(?:is|are|was|were|has|should|will|doesnt|isnt))\b"
)
_HAS_OBJECT = re.compile(r"\w++(?<!s) (?:the|an?|it|this|that|these|those|them|my|me|your|our|all|every)\b")
_ASKED_TO = re.compile(r"\b(?:(?:can|could) (?:you|we)|please|lets|always|never)(?: please)? (\w++)")
_CONTINUES = re.compile(r"(?:and|or) ")
_REFUSAL = re.compile(
    rf"{_OPENING}(?:(?:we|you|i|lets) )?(?:dont|do not|never|stop|avoid|skip|no(?! ,)|shouldnt|should not|not)\b"
)
_PUT_OFF = re.compile(r"\b(?:for now|this time|just this once)\b")
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:this|these|those|here|there|above|below)\b|^(?:\S+ ){1,3}(?:it|that|them)\b|\b(?:it|that|them)$|\?"
)
_POINTS_BACK = re.compile(r"\b(?:it|that|them|these|those)\b")
_PARTICULARS = re.compile(r"(?<=\w) (?:for|that|which|in|about) .*")
_COURTESY = re.compile(r"(?i),? (?:please|pls|plz|too|as well|ok)$")
_CONTRAST = re.compile(r"\b(?:instead of|rather than|not|never|dont|over|avoid|stop|without)\b(.*?)(?:,|$)")
_LAYER_WORDS: dict[Layer, re.Pattern[str]] = {
    "voice": re.compile(r"\b(?:writ|word|tone|spell|phras|summar|repl[yi]|messages?\b|english|sentence)"),
    "debugging": re.compile(r"\b(?:debug|logs\b|logging|repro|cause|trace|diagnos|crash)"),
    "done": re.compile(r"\b(?:before|after|tests?|verify|commit\w*|push\w*|release|done|run|deploy\w*|review\w*)\b"),
}


@dataclass(frozen=True, eq=False)
class Statement:
    """A text in plain form, and the side that it takes."""

    plain: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms_of(self.plain)

    @cached_property
    def is_negated(self) -> bool:
        return is_negated(self.plain)

    @cached_property
    def is_refusal(self) -> bool:
        """Whether it is an order not to. "They don't follow it" is a complaint, and no refusal."""
        return self.is_negated and bool(_REFUSAL.match(self.plain))

    @cached_property
    def refused(self) -> frozenset[str]:
        """The terms that it speaks against: "npm" in "use pnpm, not npm"."""
        return terms_of(" ".join(_CONTRAST.findall(self.plain))) if self.is_negated else frozenset()

    @property
    def layer(self) -> Layer:
        if self.is_refusal:
            return "rejection"
        return next((layer for layer, words in _LAYER_WORDS.items() if words.search(self.plain)), "design")

    def key(self, terms: Iterable[str] = ()) -> str:
        """A name for its stance on `terms`, or on all its own."""
        stance = sorted(f"{'-' * (term in self.refused)}{term}" for term in terms or self.terms)
        return "said-" + hashlib.sha256(" ".join(stance).encode()).hexdigest()[:12]

    def agrees_with(self, other: "Statement") -> bool:
        """Whether both take the same side. The encoder hardly hears a "not"."""
        shared = self.terms & other.terms
        return self.refused & shared == other.refused & shared if shared else self.is_negated == other.is_negated

    def supports(self, rule: "Statement") -> bool:
        """Whether it asks for nearly all of `rule`, and under no condition that the rule leaves out."""
        conditions = set(CONDITION.findall(self.plain)) & {"if", "unless", "except", "only"}
        covers = len(self.terms & rule.terms) >= _BULK * len(rule.terms)
        return covers and conditions <= set(rule.plain.split()) and self.agrees_with(rule)


@dataclass(frozen=True, eq=False)
class Request(Statement):
    turn: Turn
    span: Span
    sentence: str  # the plain sentence around it
    is_direct: bool  # or else it only hints: "this is too complicated"
    is_order: bool = False  # one clause, which opens with a verb once its lead-in is gone

    @property
    def citation(self) -> Citation:
        return Citation(self.turn.id, self.turn.text[slice(*self.span)], self.span[0])

    @cached_property
    def general_wording(self) -> str | None:
        """The request as a rule, if the user put it as one that stands by itself."""
        match = _GENERAL.fullmatch(self._text) if self.plain == self.sentence else None
        wording = match and (match["after"] or match["absolute"]).rstrip(".!… ")
        if not wording or len(self.terms) < _FEWEST_TERMS or _POINTS_ELSEWHERE.search(wording) or wording.endswith(":"):
            return None
        return _as_sentence(wording)

    @cached_property
    def wording(self) -> str:
        """The user's words, less the courtesies around them."""
        bare = _COURTESY.sub("", _LEAD_IN.sub("", self._text, count=1).rstrip(".!?…:,; "))
        is_question = not self.is_order and self._text.endswith("?")
        return self.general_wording or _as_sentence(self._text if is_question or not bare else bare)

    @property
    def gist(self) -> str:
        """An order less the particulars of its task: "add tests" for "please add tests for the parser"."""
        bare = _PARTICULARS.sub("", _LEAD_IN.sub("", self.plain, count=1))
        return bare if self.is_order and len(terms_of(bare)) >= _FEWEST_TERMS else self.plain

    @property
    def stands_alone(self) -> bool:
        """Whether its wording is an order that can be understood away from its conversation."""
        return bool(self.general_wording) or (self.is_order and not _POINTS_ELSEWHERE.search(self.wording[:-1]))

    def overlaps(self, other: "Request") -> bool:
        return self.turn.id == other.turn.id and self.span[0] < other.span[1] and other.span[0] < self.span[1]

    @property
    def _text(self) -> str:
        return " ".join(self.citation.words.split())


def requests_in(remarks: Sequence[Remark], examples: Sequence[str], verbs: Iterable[str]) -> list[Request]:
    """Returns the requests in `remarks`, in order. A sentence of several clauses is there whole and in parts.

    The plain `examples` show how words are spelt. The remarks themselves add to that, and to the known `verbs`.
    """
    said = [remark.plain for remark in remarks]
    spelling = Spelling(said, {word for text in examples for word in text.split()})
    reader = _Reader(set(verbs).union(*map(_ASKED_TO.findall, said)), spelling)
    return [
        request
        for before, remark in pairwise([None, *remarks])
        if remark and not _PUT_OFF.search(remark.plain)
        for request in reader.requests_of(remark, before)
    ]


def opening_verb(request: str) -> str | None:
    """The first word after the lead-in of a plain request, unless it is put as a statement or a question."""
    bare = _LEAD_IN.sub("", request, count=1)
    return None if _TELLS.match(bare) else bare.partition(" ")[0]


@dataclass(frozen=True)
class _Reader:
    verbs: set[str]
    spelling: Spelling

    def requests_of(self, remark: Remark, before: Remark | None) -> Iterator[Request]:
        turn, sentence, length = remark.turn, self.spelling.mend(remark.plain), _length(remark.plain)
        parts = list(self._direct_parts(remark))
        whole = Request(sentence, turn, remark.span, sentence, bool(parts))
        if whole.general_wording and length <= _MOST_WORDS:
            yield replace(whole, is_direct=True)
            return
        if len(remark.clauses) > 1 or not parts:
            yield from [whole] if 1 < length <= (_MOST_WORDS if parts else _MOST_WORDS_HINTING) else []
        yield from (part for part in parts if 1 < _length(part.plain) <= _MOST_WORDS)
        if parts and before and self._leans_on(parts[0], before):
            both = f"{self.spelling.mend(before.plain)} , {sentence}"
            if _length(both) <= _MOST_WORDS:
                yield Request(both, turn, (before.span[0], remark.span[1]), both, is_direct=True)

    def _direct_parts(self, remark: Remark) -> Iterator[Request]:
        """A clause joined by "and" shares the subject, or the "don't", of the one before it."""
        sentence, may_continue = self.spelling.mend(remark.plain), True
        for clause in remark.clauses:
            words = self.spelling.mend(clause.plain)
            bare = _LEAD_IN.sub("", f"{words} ", count=1)
            is_order = self._opens_with_verb(bare) and (may_continue or not _CONTINUES.match(words))
            if is_direct := bool(is_order or _ASKS.match(words) or _REFUSAL.match(words)):
                yield Request(words, remark.turn, clause.span, sentence, is_direct, is_order and not _ASKS.match(bare))
            may_continue = not bare or (is_direct and not is_negated(words))

    def _opens_with_verb(self, words: str) -> bool:
        return not _TELLS.match(words) and bool(words.partition(" ")[0] in self.verbs or _HAS_OBJECT.match(words))

    def _leans_on(self, request: Request, before: Remark) -> bool:
        """Whether the sentence before says what its "them" is, as in: The bot has more comments. Address them."""
        adjacent = before.turn is request.turn and not before.turn.text[before.span[1] : request.span[0]].strip()
        return adjacent and bool(_POINTS_BACK.search(request.plain)) and not any(self._direct_parts(before))


def _length(words: str) -> int:
    return sum(word not in ",?" for word in words.split())


def _as_sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}{'' if words.endswith('?') else '.'}"
