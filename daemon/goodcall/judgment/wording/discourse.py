"""Reading a turn as a row of moves, each joined to the one before it by a link such as "because"."""

import re
from typing import Literal, NamedTuple, TypeVar

from goodcall.judgment.wording import word_classes as classes
from goodcall.judgment.wording.chart import Parse, TooTangledError
from goodcall.judgment.wording.moves import Claim, Directive, MoveGrammar
from goodcall.judgment.wording.phrases import Phrase
from goodcall.judgment.wording.spans import sentences
from goodcall.judgment.wording.tokens import tokenize
from goodcall.privacy.leaks import LeakContext
from goodcall.turn import Span, Turn

T = TypeVar("T")
Link = Literal["paragraph", "sentence", "pause", "because", "so", "so that", "then", "otherwise", "but", "and", "which"]

_LONGEST_SENTENCE = 500  # characters
_EFFORT = 30_000  # readings weighed in one turn
_MOST_STRAIN = 6  # for a clause of a few words; longer ones are allowed a little more
_CLAUSE_STARTS = classes.words("i we it they you let then also do there please just")
_PAUSES = frozenset(",;:-.!?")
_LINKS: dict[str, Link] = {
    "because": "because", "since": "because", "given that": "because", "given": "because", "as": "because",
    "so that way": "so that", "so that": "so that", "that way": "so that", "this way": "so that", "then": "then",
    "which means that": "so", "which means": "so", "that means that": "so", "that means": "so", "this means that": "so",
    "this means": "so", "meaning": "so", "therefore": "so", "hence": "so", "so": "so", "that is why": "so",
    "otherwise": "otherwise", "or else": "otherwise", "or": "otherwise", "else": "otherwise",
    "but": "but", "however": "but", "though": "but", "although": "but", "whereas": "but", "and": "and",
}  # fmt: skip
_OPENER = re.compile(
    r"(?:also|ok|okay|yes|yeah|yep|nope|nah|oh|hm+|well|wait|actually|please|now|btw|fyi|alright|hey|sorry"
    r"|basically|honestly"
    r"|currently|still|ideally|especially|right now|at the moment|again|anyway|instead(?! of)|for example|for instance"
    r"|in the end|i mean|note(?: that)?(?! [a-z]+s )"
    r"|remember(?: that)?(?! to)|(?:we should )?(?:keep|bear|have) in mind(?: that)?|what i mean is(?: that)?"
    r"|(?:one |a )?question :"
    r"|tbh|ugh|in general|overall|one (?:more )?thing(?: though)?|go ahead|before we merge|nit|careful|hold on"
    r"|hang on|looks good|lgtm|sure|cool|great|thanks|plus|besides|additionally|oh no|hm+"
    r"|the (?:real |main |other |only )?(?:issue|problem|thing|point) is(?: that)?|i (?:just )?(?:noticed|realized"
    r"|realised)(?: that)?"
    r"|like(?! that| this)|no(?= (?:[,.!-]|i|we|it|they|this|that|the|do|let|you|just|there"
    r"|\w+ (?:the|this|that|those|it)) )|[,:.!-]|\d(?= [.)])|\)) "
)
_TAG = re.compile(
    r"(?:, )?(?:right|no|or|correct|(?:is|does|will) not it) \? |, (?:i think|i guess|i believe|probably|maybe) "
)
_QUALIFIES = re.compile(
    r"(?:[,-] )?(?:but )?(?:unless|except|only (?:if|when|in|on|for|after|with|where)|if|when|until|or(?! else"
    r"| (?:\w+ ){1,3}(?:will|would) )"
    r"|provided|assuming|as long|\() "
)
# After these, the rest of the sentence is supposed, asked about or somebody else's.
_SUSPENDS = re.compile(
    r"\b(?:if|when|whenever|unless|whether|suppose|imagine|assuming|say|says|said|claims?|claimed|suggests?"
    r"|suggested|wrote"
    r"|told|tell|mentioned|wonder|wondering|not sure|not because|not that|not mean|not think|example|scenario"
    r"|before|after|once|according to|thought|only|false)\b"
)
_DISOWNS = re.compile(r"\b(?:not because|is not that|said|says|saying|claim(?:s|ed)|suggested that|told|i mean(?:t)?) ")
_RETRACTS = re.compile(
    r"(?i)\b(?:never ?mind|nvm|scratch that|on second thoughts?|ignore (?:that|this|me)|actually,? no"
    r"|forget (?:it|that)|just kidding)\b"
)
_WAVES_OFF = re.compile(
    r"(?i)[ ,.-]{1,4}(?:(?:but |and )?(?:which|that|this)(?:['’]?s| is) (?:fine|ok|okay|intended|intentional|expected"
    r"|by design|wrong|not true)|as (?:expected|intended)|on purpose|or so)\b|\? {0,2}(?:no|nope|nah|probably not)[,.!]"
)
_IMAGINES = re.compile(r"(?i)\b(?:let'?s say|following scenario|imagine|suppose|hypothetically)\b")
_HANDS_OVER = re.compile(
    r"(?i)\b(?:feedback|review(?:er)?|comments?|said|says|wrote|suggest\w*|output|response|reply)\b[^:]{0,30}:\s*$"
)


class Move(NamedTuple):
    """One clause. With no directive, claim or purpose, it was not understood."""

    link: Link
    span: Span
    sentence: int
    directive: Directive | None = None
    claim: Claim | None = None
    purpose: Phrase = ()  # "to avoid a second request"
    opens: bool = False  # it is the first of its sentence

    @property
    def is_understood(self) -> bool:
        return bool(self.directive or self.claim or self.purpose)

    @property
    def is_first(self) -> bool:
        return self.opens and not self.sentence


def read_moves(turn: Turn, context: LeakContext) -> list[Move]:
    moves: list[Move] = []
    effort, last_end = _EFFORT, 0
    agent_words = " ".join(turn.agent.words.lower().split())
    for number, span in enumerate(sentences(turn)):
        text = turn.text[slice(*span)]
        between = turn.text[last_end : span[0]]
        link: Link = "paragraph" if between.strip() or between.count("\n") > 1 else "sentence"
        last_end = span[1]
        if _RETRACTS.search(text[:_LONGEST_SENTENCE]):
            moves.clear()
        if _IMAGINES.search(text[:_LONGEST_SENTENCE]):
            break
        is_echo = len(text) > 25 and " ".join(text.lower().split()).rstrip(".") in agent_words
        if len(text) > _LONGEST_SENTENCE or is_echo or turn.text[turn.text.rfind("\n", 0, span[0]) + 1] == ">":
            moves.append(Move(link, span, number))
            continue
        reader = _SentenceReader(tokenize(turn.text, span, context), effort)
        try:
            moves += (_unless_waved_off(move, turn.text) for move in reader.moves(link, number))
        except TooTangledError:
            return moves
        effort = reader.effort_left
        if _HANDS_OVER.search(text):
            break
    return moves


def _unless_waved_off(move: Move, text: str) -> Move:
    return Move(move.link, move.span, move.sentence) if _WAVES_OFF.match(text, move.span[1]) else move


class _SentenceReader(MoveGrammar):
    def moves(self, link: Link, number: int) -> list[Move]:
        found: list[Move] = []
        at, suspended = 0, False
        asks = any(token.text == "?" for token in self.tokens[-2:])
        while True:
            at, link = self._past_links(at, link)
            if at >= len(self.tokens):
                return found
            end, move = self._move(at, Move(link, (0, 0), number, opens=not found))
            if suspended or (_QUALIFIES.match(self.ahead(end)) and not _TAG.match(self.ahead(end))):
                move = Move(link, move.span, number)
            suspended = suspended or (not move.is_understood and bool(_SUSPENDS.search(self.ahead(at, end - at))))
            if _DISOWNS.search(self.ahead(at, end + 1 - at)):
                move, suspended = Move(link, move.span, number), True
            is_premise = link == "because" and (not found or found[-1].directive or found[-1].claim)
            if tag := _TAG.match(self.ahead(end)):
                end, move = end + tag[0].count(" "), _hedged(move)
            elif (
                asks and not is_premise and not self._has_question_after(end) and self.word(at) not in ("can", "could")
            ):
                move = _hedged(move)
            found.append(move)
            at, link = end, "pause"

    def _has_question_after(self, at: int) -> bool:
        openers = classes.AUXILIARIES | {"why", "what", "how"}
        return any(
            self.word(index) in openers and self.word(index - 1) in (*_PAUSES, "so", "but", "and")
            for index in range(at, len(self.tokens))
        )

    def _past_links(self, at: int, link: Link) -> tuple[int, Link]:
        while at < len(self.tokens):
            if found := self._link_at(at):
                named = _LINKS[found[0]]
                keeps_first = link in ("because", "so", "so that", "otherwise") and named != "otherwise"
                at, link = (
                    found[1],
                    link if keeps_first or (link == "paragraph" and named in ("and", "but", "so")) else named,
                )
            elif opener := _OPENER.match(self.ahead(at)):
                at += opener[0].count(" ")
                if link == "sentence" and opener[0].strip() in ("also", "anyway", "btw", "additionally"):
                    link = "paragraph"  # a new subject
            elif self.word(at) == "?":
                at += 1
            else:
                break
        return at, "which" if self.word(at) == "which" and link == "pause" else link

    def _link_at(self, at: int) -> tuple[str, int] | None:
        found = self.phrase_at(at, _LINKS)
        if not found or self.ahead(at, 2) in ("because of ", "as long ", "as soon ", "so far ", "as well "):
            return None
        if found[0] == "so that" and self.word(at + 2) in classes.AUXILIARIES:
            return "so", at + 1
        if found[0] == "or" and not any(p.value.predicate.auxiliary in ("will", "would") for p in self.clauses(at + 1)):
            return None
        needs_clause = found[0] in ("as", "given", "since", "meaning", "else")
        clauses = [parse.value for parse in self.clauses(found[1])] if needs_clause else []
        if found[0] in ("as", "since") and at and self.word(at - 1) != ",":  # "since the release was cut" is about time
            clauses = [clause for clause in clauses if not clause.predicate.is_past and clause.subject.pronoun != "you"]
        return None if needs_clause and not clauses else found

    def _move(self, at: int, blank: Move) -> tuple[int, Move]:
        purposes = self.infinitives(at) if at and self.token(at + 1).readings.verb in classes.PURPOSES else []
        directives, claims = self._sound(at, self.directives(at)), self._sound(at, self.claims(at))
        purposes = self._sound(at, purposes)
        if blank.link == "and" and self.word(at) in classes.AUXILIARIES:  # "…and has no hook" asks nothing
            claims = []
        end = max([0, *(p.end for p in directives), *(p.end for p in claims), *(p.end for p in purposes)])
        if not end:
            end = next(index for index in range(at + 1, len(self.tokens) + 1) if self._is_break(index))
        directive, claim, purpose = _only(directives, end), _only(claims, end), _only(purposes, end)
        if directive and claim and self._is_imperative(at):  # "cache misses cost time" cannot be both
            directive, claim = (directive, None) if directive.cost < claim.cost else (None, claim)
        return end, blank._replace(
            span=(self.token(at).span[0], self.token(end - 1).span[1]),
            directive=directive.value if directive else None,
            claim=claim.value if claim else None,
            purpose=purpose.value if purpose else (),
        )

    def _sound(self, at: int, parses: list[Parse[T]]) -> list[Parse[T]]:
        return [
            parse for parse in parses if parse.cost <= _MOST_STRAIN + (parse.end - at) // 4 and self._may_end(parse.end)
        ]

    def _is_break(self, at: int) -> bool:
        """Whether a clause surely ends here."""
        link = self._link_at(at)
        return at >= len(self.tokens) or self.word(at) in _PAUSES or bool(link and link[0] not in ("and", "then", "as"))

    def _starts_afresh(self, at: int) -> bool:
        before = self.token(at - 1)
        leads_on = before.text in ("that", "not", "is") or before.readings.verb in classes.TAKES_CLAUSE
        is_subject = self.word(at) in ("it", "this") and self.word(at + 1) in classes.AUXILIARIES
        is_subject = is_subject or self.word(at) in ("i", "they")
        is_subject = is_subject or (self.word(at) in ("maybe", "perhaps") and not before.readings.verb)
        follows_noun = before.readings.noun and self.word(at + 1) not in classes.AUXILIARIES  # "the files we need"
        is_subject = is_subject or (self.word(at) == "we" and not follows_noun)
        return is_subject and not leads_on and self.tokens[-1].text != "?"

    def _may_end(self, at: int) -> bool:
        if self._is_break(at) or _TAG.match(self.ahead(at)):
            return True
        if self.word(at) == "to" and self.word(at - 1) not in ("like", "want", "prefer", "need", "try"):
            return self.token(at + 1).readings.verb in classes.PURPOSES and bool(self.infinitives(at))
        link = self._link_at(at)
        start = link[1] if link else at
        if link and self.word(start) in _CLAUSE_STARTS:
            return True
        # Otherwise only a whole clause shows that this one is over. With no link, it must start with a pronoun.
        if not link and not self._starts_afresh(at):
            return False
        following = [parse[:2] for parse in self.claims(start)] + [parse[:2] for parse in self.directives(start)]
        return any(cost < _MOST_STRAIN and self._is_break(end) for end, cost in following)


def _only(parses: list[Parse[T]], end: int) -> Parse[T] | None:
    return min((parse for parse in parses if parse.end == end), key=lambda parse: parse.cost, default=None)


def _hedged(move: Move) -> Move:
    """A statement that ends in a question mark or "right?" is not a fact."""
    claim, directive = move.claim, move.directive
    if claim and claim.force == "asserted":
        claim = claim._replace(force="hedged")
    return move._replace(claim=claim, directive=directive and directive.hedged)
