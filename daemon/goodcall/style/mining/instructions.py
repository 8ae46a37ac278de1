"""What the catalogue has no words for: instructions that recur, and the user's own general wording of them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from goodcall.protocol.audit_report import Layer
from goodcall.style.mining.meaning import Meaning
from goodcall.style.mining.remarks import Remark, is_negated, plain
from goodcall.style.receipts.gate import Citation
from goodcall.style.receipts.sentences import CONDITION

_ALIKE = 0.7
_SHARED_TERMS = 0.6
_SHARED_TERMS_IF_ALIKE = 0.4
_BULK = 0.7
_MOST_SAYINGS = 1200
_FEWEST_TERMS, _MOST_WORDS = 2, 30

_OPENING = (
    r"(?:(?:ok|okay|no|yes|and|also|but|so|btw|again|please|remember|note|important|reminder)\b[\s,:!-]{1,4}){0,4}"
)
_FROM_NOW_ON = r"(?:from now on|going forward|in (?:the )?future|in general|as a rule)[\s,:]{1,3}"
_SUBJECT = (
    r"(?:please |(?:you|we) (?:should |must |need to |have to )?|i want you to "
    r"|(?:make sure|remember) (?:to|you) )"
)
_GENERAL = re.compile(
    rf"(?i){_OPENING}(?:{_FROM_NOW_ON}{_SUBJECT}?(?P<after>.+)"
    rf"|{_SUBJECT}?(?P<absolute>(?:always|never(?! mind)|(?:don['’]?t|do not) ever|(?:whenever|every time) you) .+))"
)
_STEERS = re.compile(
    rf"(?:^|, ){_OPENING}(?:(?:you|we) (?:should|must)(?: not)?|dont(?! know| think| see| understand| worry)|do not"
    r"|stop|avoid|make sure|ensure|remember to|be sure|keep|prefer|i prefer|only use|use|i dont (?:want|like))\b"
    r"|^(?:in general|as a rule|in (?:the )?future|whenever you)\b"
    r"|\b(?:always|never|instead of|rather than|from now on|going forward|every time you|i told you|as usual)\b"
)
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:this|these|those|here|there|above|below)\b|^(?:\S+ ){1,3}(?:it|that|them)\b|\?"
)
_TELLS = re.compile(rf"{_OPENING}(?:the|it|its|this|that|they|i|why|what|how|where|when|is|are|does)\b")
_CONTRAST = re.compile(r"\b(?:instead of|rather than|not|never|dont|over|avoid|stop|without)\b(.*?)(?:,|$)")
_FILLER = frozenset(
    plain(
        "a an the and or but so to of in on at for with from by as is are be been it its this that these those i you "
        "we me my our your they them do does did dont not no never always ever please should must can could would will "
        "just also too again make sure ensure remember keep use using used now then when if ok okay yes all any every "
        "instead rather than stop avoid want like need prefer told going forward have has file link there here lets , ?"
    ).split()
)
_LAYER_WORDS: dict[Layer, re.Pattern[str]] = {
    "voice": re.compile(r"\b(?:writ|word|tone|spell|phras|summar|repl[yi]|messages?\b|english|sentence|comments?\b)"),
    "debugging": re.compile(r"\b(?:debug|logs?\b|repro|cause|trace|diagnos|crash)"),
    "done": re.compile(r"\b(?:before|after|tests?|verify|commit\w*|push\w*|release|done|run|deploy\w*)\b"),
}


@dataclass(frozen=True)
class Instruction:
    plain: str
    remark: Remark | None = None

    @cached_property
    def terms(self) -> frozenset[str]:
        return _terms(self.plain)

    @cached_property
    def refused(self) -> frozenset[str]:
        """The terms that it speaks against: "npm" in "use pnpm, not npm"."""
        return _terms(" ".join(_CONTRAST.findall(self.plain))) if is_negated(self.plain) else frozenset()

    @cached_property
    def general_wording(self) -> str | None:
        """The instruction as a rule, if the user put it as one that stands by itself."""
        match = _GENERAL.fullmatch(" ".join(self.remark.text.split())) if self.remark else None
        wording = match and (match["after"] or match["absolute"]).rstrip(".!… ")
        if not wording or _POINTS_ELSEWHERE.search(wording) or wording.endswith(":"):
            return None
        return f"{wording[0].upper()}{wording[1:]}."

    @property
    def citation(self) -> Citation:
        return self.remark.cite(self.remark.clauses) if self.remark else Citation("", "")

    @property
    def key(self) -> str:
        stance = sorted(f"{'-' * (term in self.refused)}{term}" for term in self.terms)
        return "said-" + hashlib.sha256(" ".join(stance).encode()).hexdigest()[:12]

    @property
    def layer(self) -> Layer:
        if re.match(rf"{_OPENING}(?:never|dont|do not|stop|avoid)\b", self.plain):
            return "rejection"
        return next((layer for layer, words in _LAYER_WORDS.items() if words.search(self.plain)), "design")

    def overlap(self, other: "Instruction") -> float:
        return len(self.terms & other.terms) / max(len(self.terms | other.terms), 1)

    def agrees_with(self, other: "Instruction") -> bool:
        """Whether both take the same side on the terms that they share."""
        shared = self.terms & other.terms
        return self.refused & shared == other.refused & shared

    def says_the_same(self, other: "Instruction", likeness: float = 0.0) -> bool:
        return self.agrees_with(other) and self.is_on_subject(other, likeness)

    def is_on_subject(self, other: "Instruction", likeness: float = 0.0) -> bool:
        needed = _SHARED_TERMS_IF_ALIKE if likeness >= _ALIKE else _SHARED_TERMS
        return len(self.terms & other.terms) >= _FEWEST_TERMS and self.overlap(other) >= needed

    def supports(self, rule: "Instruction") -> bool:
        """Whether it asks for nearly all of `rule`, and under no condition that the rule leaves out."""
        conditions = set(CONDITION.findall(self.plain)) & {"if", "unless", "except", "only"}
        return len(self.terms & rule.terms) >= _BULK * len(rule.terms) and conditions <= set(rule.plain.split())


@dataclass(frozen=True)
class Group:
    centre: Instruction
    members: list[Instruction]  # the centre too
    opponents: list[Instruction]


def instructions_in(remarks: Iterable[Remark]) -> list[Instruction]:
    """The remarks that read as an instruction on how to work, or that repeat a general one. Oldest first."""
    short = [Instruction(remark.plain, remark) for remark in remarks if remark.plain.count(" ") < _MOST_WORDS]
    steering = {
        instruction
        for instruction in short
        if _STEERS.search(instruction.plain) and len(instruction.terms) >= _FEWEST_TERMS
    }
    general: dict[str, list[Instruction]] = defaultdict(list)
    for instruction in filter(lambda instruction: instruction.general_wording, steering):
        for term in instruction.terms:
            general[term].append(instruction)

    def repeats_one(instruction: Instruction) -> bool:
        rules = (rule for term in instruction.terms for rule in general.get(term, ()))
        return not _TELLS.match(instruction.plain) and any(map(instruction.is_on_subject, rules))

    return [instruction for instruction in short if instruction in steering or (general and repeats_one(instruction))]


def group_instructions(instructions: Sequence[Instruction], meaning: Meaning | None) -> Iterator[Group]:
    """Every member is close to its group's centre, so a group cannot drift from one subject to another."""
    likeliest = sorted(range(len(instructions)), key=lambda index: (not instructions[index].general_wording, -index))
    instructions = [instructions[index] for index in sorted(likeliest[:_MOST_SAYINGS])]
    near: dict[int, list[int]] = defaultdict(list)
    for one, other in _on_one_subject(instructions, meaning):
        near[one].append(other)
        near[other].append(one)
    free = set(range(len(instructions)))
    # The oldest general wording leads, so that a rule keeps its key as evidence is added.
    for index in sorted(free, key=lambda i: (0, i) if instructions[i].general_wording else (1, -len(near[i]), i)):
        centre = instructions[index]
        if index in free and (near[index] or centre.general_wording):
            members = [index, *(i for i in near[index] if i in free and centre.agrees_with(instructions[i]))]
            free.difference_update(members)
            opponents = [instructions[i] for i in near[index] if not centre.agrees_with(instructions[i])]
            yield Group(centre, [instructions[i] for i in members], opponents)


def _on_one_subject(instructions: Sequence[Instruction], meaning: Meaning | None) -> list[tuple[int, int]]:
    close = [
        (one, other)
        for one, other in combinations(range(len(instructions)), 2)
        if not instructions[one].terms.isdisjoint(instructions[other].terms)
        and instructions[one].is_on_subject(instructions[other], 1.0)
    ]
    doubtful = [(one, other) for one, other in close if not instructions[one].is_on_subject(instructions[other])]
    comparisons = [(instructions[one].plain, [instructions[other].plain]) for one, other in doubtful]
    likeness = dict(zip(doubtful, meaning.likeness(comparisons), strict=True)) if meaning else {}
    return [(a, b) for a, b in close if instructions[a].is_on_subject(instructions[b], likeness.get((a, b), 0.0))]


def _terms(words: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in words.split() if word not in _FILLER)


def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)
