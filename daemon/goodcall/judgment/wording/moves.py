"""What a clause does in the conversation: it asks for something, turns something down, or makes a claim."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from goodcall.judgment.wording import word_classes as classes
from goodcall.judgment.wording.chart import Parse, rule
from goodcall.judgment.wording.clause_grammar import ClauseGrammar
from goodcall.judgment.wording.phrases import Action, Clause, Noun, Phrase, Piece, Predicate, say

Stance = Literal[
    "order", "propose", "suggest", "reject", "discourage", "unneeded", "doubt_need", "question", "accept", "raise"
]
Force = Literal["asserted", "hedged", "doubted", "leading", "asked", "disliked"]
AGAINST: tuple[Stance, ...] = ("reject", "discourage", "unneeded", "doubt_need", "question")
Condition = tuple[str, Phrase]


class Directive(NamedTuple):
    stance: Stance
    action: Action | None = None
    thing: Phrase = ()  # where it is about a thing and not an action
    condition: Condition | None = None

    @property
    def hedged(self) -> "Directive":
        return self._replace(stance=_HEDGED.get(self.stance, self.stance))


class Claim(NamedTuple):
    clause: Clause
    force: Force = "asserted"
    condition: Condition | None = None
    asks: str = "whether"  # or "how" or "why", for an open question


_SOFT = (
    r"(?:(?:just|really|also|even|still|actually|probably|maybe|simply|rather|definitely|then|now|instead|please) )*"
)
_WE = rf"(?:we|you) {_SOFT}"
_BETTER = r"(?:better|best|good|great|nice|cleaner|simpler|easier|safer|wiser|more \w+|a good idea)"
_DOUBTING = (
    r"(?:i do not think (?:that )?we|(?:why )?do we|why would we|is there (?:a|any) reason (?:why )?we"
    r"|(?:i am )?not (?:sure|convinced) (?:that |if |why )?we)"
)
# The opening words, the stance that they take, and what may follow: a verb in some form, or a noun.
_FRAMES: tuple[tuple[str, Stance, str], ...] = (
    (r"(?:do not forget|remember|make sure|be sure) to ", "order", "base"),
    (
        rf"(?!do not forget )(?:do not|never|let us not|{_WE}(?:should|must) {_SOFT}(?:not|never)"
        rf"|(?:i|we) {_SOFT}do not {_SOFT}want to) ",
        "reject",
        "base",
    ),
    (rf"(?:i|we) {_SOFT}do not {_SOFT}(?:want|like) ", "reject", "noun gerund"),
    (r"(?:stop|avoid|no more) ", "reject", "gerund"),
    (r"we (?:can|could) not (?=rely|assume|trust|depend)", "reject", "base"),
    (r"it is (?:not safe|unsafe|wrong|dangerous|risky|not a good idea|a bad idea) to ", "discourage", "base"),
    (r"(?:there is )?no reason to ", "unneeded", "base"),
    (r"(?:it )?(?:seems|feels|is) (?:like )?overkill to ", "doubt_need", "base"),
    (r"(?:let us )?hold off (?:on )?", "reject", "gerund"),
    (r"i do not (?:understand|see|get) why we need ", "doubt_need", "noun"),
    (r"i (?:would like|would prefer|want) to avoid ", "discourage", "noun gerund"),
    (r"i do not love ", "discourage", "noun gerund"),
    (r"(?:i am )?not (?:a fan of|sure about|convinced by|happy with) ", "discourage", "noun gerund"),
    (rf"why (?:do {_WE}(?:have|keep)|is there|are there) ", "doubt_need", "noun"),
    (r"i (?:would (?:rather |prefer )?not(?: to)?|do not think (?:that )?(?:we|you) should) ", "discourage", "base"),
    (rf"(?:(?:there is )?no need to|{_WE}do not {_SOFT}(?:need|have) to) ", "unneeded", "base"),
    (
        rf"(?:(?:there is )?no need (?:for|of)|{_WE}(?:do not|no longer) {_SOFT}need|no longer need|do not need) ",
        "unneeded",
        "noun",
    ),
    (r"(?:there is )?no (?:point|reason|sense) (?:in )?", "unneeded", "gerund"),
    (rf"{_DOUBTING} {_SOFT}(?:need|have) to ", "doubt_need", "base"),
    (rf"{_DOUBTING} {_SOFT}need ", "doubt_need", "noun"),
    (r"(?:i do not (?:see|understand)|what is) the (?:point|purpose|need) (?:of|for|in) ", "doubt_need", "noun gerund"),
    (rf"why (?:do|did|would|should) {_WE}", "question", "base"),
    (rf"why (?:are {_WE}|{_WE}are )", "question", "gerund"),
    (rf"why {_WE}", "question", "base"),
    (r"it (?:is not (?:necessary|worth it)|is (?:unnecessary|pointless|overkill)) to ", "unneeded", "base"),
    (rf"(?:it )?{_SOFT}(?:does not (?:seem to )?make|makes no) (?:much )?sense to ", "discourage", "base"),
    (r"(?:i am|we are) (?:\w+ly )?(?:fine|ok|okay|happy) (?:with )?", "accept", "gerund"),
    (r"(?:it is (?:fine|ok|okay)|feel free|i am happy) to ", "accept", "base"),
    (r"i am (?:fine|ok|okay) with ", "accept", "noun"),
    (
        r"i would (?:just |also |probably )?(?!rather|like|prefer|not|think|expect|say|assume|guess|be|have|love)",
        "propose",
        "base",
    ),
    (r"(?:can|could|should) (?:just|probably|maybe|also) ", "suggest", "base"),
    (r"(?:is there (?:a|any) way|(?:maybe )?we (?:might|may) want|it makes (?:more )?sense) to ", "suggest", "base"),
    (r"(?:we|you) (?:might|may) need to ", "suggest", "base"),
    (r"(?:should|would) not (?:we|you) ", "suggest", "base"),
    (r"(?:the )?(?:idea|goal|plan) is to ", "propose", "base"),
    (
        rf"(?:let us|(?:can|could|would) you|(?:i|we) {_SOFT}want(?: you)? to|i would like(?: you)? to"
        rf"|{_WE}(?:must|need to|have to)|need to) {_SOFT}",
        "order",
        "base",
    ),
    (rf"(?:i|we) {_SOFT}(?:want|need|prefer|would prefer|would like) ", "order", "noun"),
    (rf"(?:{_WE}should|i would (?:rather|prefer to)|i prefer to|(?:it is )?better to) {_SOFT}", "propose", "base"),
    (
        r"(?:(?:can|could|should|shall)(?: not)? we|(?:can|could) we not(?= just| simply)|why not"
        r"|is there a way (?:to|we can)"
        rf"|would it be enough to|why (?:do|can) not (?:we|you)|{_WE}(?:can|could)|what if we"
        rf"|(?:i wonder|wondering) if we (?:can|could|should)) {_SOFT}",
        "suggest",
        "base",
    ),
    (
        rf"(?:it {_SOFT}(?:would|might|could|will) {_SOFT}be {_BETTER}|would it not make sense"
        rf"|would (?:not )?it (?:not )?be {_BETTER}"
        rf"|is (?:not )?it (?:possible|{_BETTER})|(?:does|would) (?:not )?it make (?:more )?sense) (?:to"
        rf"|if we) {_SOFT}",
        "suggest",
        "base",
    ),
    (r"prefer ", "propose", "noun"),
    (rf"i (?:would )?(?:propose|suggest|recommend) (?:that )?{_WE}", "propose", "base"),
    (r"i (?:propose|suggest|recommend) ", "propose", "noun"),
    (r"(?:how about|what about|consider|i suggest|i recommend) ", "suggest", "gerund"),
)
_COMPILED = [(re.compile(opening), stance, follows.split()) for opening, stance, follows in _FRAMES]
_HEDGE = re.compile(
    r"(?:i (?:also |still |really )?(?:think|thought|believe|guess|suspect|assume|feel(?: like)?"
    r"|am (?:pretty sure|worried|afraid|concerned)|worry)"
    r"|there are (?:indications|signs)|it (?:seems|feels) to me(?: like)?|(?:it )?feels like"
    r"|i think the (?:issue|problem) is|my (?:concern|worry|guess) is|(?:it )?(?:seems|looks|sounds) like|it seems"
    r"|maybe|may be|perhaps|probably"
    r"|afaik|iirc|imo) (?:, |that (?!(?:is|will|would) ))?"
)
_DOUBT = re.compile(
    r"i (?:do not (?:think|believe)|doubt|am not (?:sure|convinced)(?! if | whether )) (?:that (?!(?:is|will|would) ))?"
)
_DISLIKE = re.compile(r"i do not (?:like|love) (?:the fact )?that ")
_WONDER = re.compile(
    r"(?:(?:i am )?(?:not sure|wondering)|i (?:also )?wonder|i (?:want|would like) to know) (?:if|whether) "
    r"|(?:are you sure|do you think) (?:that (?!(?:is|will|would) ))?"
)
_FORCES: tuple[tuple[re.Pattern[str], Force], ...] = (
    (_HEDGE, "hedged"),
    (_DOUBT, "doubted"),
    (_WONDER, "asked"),
    (_DISLIKE, "disliked"),
)
# "Hard deprecation is a good option" proposes it.
_VERDICT = re.compile(
    rf"(?:is|(?:would|might|could) {_SOFT}be|seems(?: like)?|sounds(?: like)?) {_SOFT}(?:an?|the) "
    r"(?:good|better|best|wiser|safer|simpler|right|(?P<against>bad|wrong)) (?:idea|option|choice|approach) "
)
_NEEDED = re.compile(r"(?:really |still |even |actually )?(?:needed|necessary|required) (?:here |anymore |at all )?")
_WANTS = re.compile(rf"i {_SOFT}(?:want|would like|need|expect) ")
_SEES_NONE = re.compile(r"i (?:do|can) not (?:see|find) (?:any|a|an) ")
_WHAT_IF = re.compile(r"what (?:happens?|will happen|would happen|about) (?=if |when )|what (?=if (?!we |you |i ))")
WHAT_HAPPENS = Clause(Noun((Piece("what", "unsayable"),)), Predicate(Action("happen")))
_HEDGED: dict[Stance, Stance] = {
    "order": "suggest",
    "propose": "suggest",
    "reject": "discourage",
    "unneeded": "doubt_need",
}
_IT = Noun(say("it"), pronoun="it")


class MoveGrammar(ClauseGrammar):
    def _after(self, pattern: re.Pattern[str], at: int) -> int | None:
        match = pattern.match(self.ahead(at))
        return at + match[0].count(" ") if match else None

    @rule
    def directives(self, at: int) -> Iterator[Parse[Directive]]:
        if hedge := self._after(_HEDGE, at):
            for end, cost, directive in self.directives(hedge):
                yield Parse(end, cost, directive.hedged)
        for after, cost, directive in self._framed(at):
            yield Parse(after, cost, directive)
            for end, more, condition in self.conditions(after + (self.word(after) == ",")):
                yield Parse(end, cost + more, directive._replace(condition=condition))
        for after, cost, condition in self.conditions(at):
            for end, more, directive in self._framed(self._after_condition(after)):
                yield Parse(end, cost + more, directive._replace(condition=condition))
        if self.phrase_at(at, ("instead of", "rather than", "for", "in")):
            for after, cost, fronted in self.prepositional(at):
                if self.word(after) != "," and self._is_imperative(after):
                    continue  # "in staging preview" is no order to preview
                for end, more, directive in self._framed(after + (self.word(after) == ",")):
                    if directive.action and not directive.action.then and directive.stance not in AGAINST:
                        action = directive.action._replace(rest=(*directive.action.rest, *fronted))
                        yield Parse(end, cost + more, directive._replace(action=action))

    def _after_condition(self, at: int) -> int:
        at += self.word(at) in (",", ":")
        return at + (self.word(at) == "then")

    @rule
    def _framed(self, at: int) -> Iterator[Parse[Directive]]:
        for opening, stance, follows in _COMPILED:
            if not (start := self._after(opening, at)):
                continue
            for form in follows:
                if form == "noun":
                    yield from (
                        Parse(end, cost, Directive(stance, thing=thing)) for end, cost, thing in self._things(start)
                    )
                else:
                    for end, cost, action in self.actions(start, form):
                        if (
                            self.word(at) != "i" or action.verb not in classes.MENTAL
                        ):  # "I wouldn't expect" asks nothing
                            yield Parse(end, cost, Directive(stance, action))
        yield from self._about_things(at)
        if self._is_imperative(at):
            yield from (
                Parse(end, cost + 1, Directive("order", action)) for end, cost, action in self.actions(at, "base")
            )

    def _about_things(self, at: int) -> Iterator[Parse[Directive]]:
        for after, cost, subject in self.subjects(at):
            if not subject.pronoun and (verdict := _VERDICT.match(self.ahead(after))):
                stance: Stance = "discourage" if verdict["against"] else "suggest"
                yield Parse(after + verdict[0].count(" "), cost, Directive(stance, thing=subject.words))
        for after, cost, subject in self.subjects(at + 1) if self.word(at) in ("is", "are") else ():
            if not subject.pronoun and (end := self._after(_NEEDED, after)):
                yield Parse(end, cost, Directive("doubt_need", thing=subject.words))
        for end, cost, thing in self._things(at + 2) if self.ahead(at, 2) == "what about " else ():
            if thing[0].role != "verb":
                yield Parse(end, cost, Directive("raise", thing=thing))

    def _is_imperative(self, at: int) -> bool:
        start, _ = self.adverbs(at)
        verb, following = self.token(start).readings, self.token(start + 1)
        if (
            "base" not in verb.forms
            or verb.guessed
            or verb.verb in ("do", "have", "need", "want", "like", "think", "seem", "look", "thank", "mean")
        ):
            return False
        # "test fails on CI" is not an order to test.
        reads_as_subject = (
            verb.noun and following.readings.verb in classes.INTRANSITIVE and following.readings.forms & {"s", "past"}
        )
        return not reads_as_subject and not self.phrase_at(at, ("never",))

    def _things(self, at: int) -> Iterator[Parse[Phrase]]:
        for after, cost, noun in self.nouns(at):
            if self.word(after) != "to" or not self.actions(after + 1, "base"):
                for end, more, rest in self.trailers(after, 2):  # "I want it on the server" needs its place
                    yield Parse(end, cost + more, (*noun.words, *(piece._replace(adjunct=0) for piece in rest)))

    @rule
    def claims(self, at: int) -> Iterator[Parse[Claim]]:
        yield from self._indirect_claims(at)
        for opening, force in _FORCES:
            if start := self._after(opening, at):
                for end, cost, claim in self.claims(start):
                    if claim.force == "asserted":
                        yield Parse(end, cost, claim._replace(force=force))
                return
        for after, cost, claim in self._bare_claims(at):
            yield Parse(after, cost, claim)
            for end, more, condition in self.conditions(after + (self.word(after) == ",")):
                yield Parse(end, cost + more, claim._replace(condition=condition))
        for after, cost, condition in self.conditions(at):
            for end, more, claim in self._bare_claims(self._after_condition(after)):
                yield Parse(end, cost + more, claim._replace(condition=condition))

    def _indirect_claims(self, at: int) -> Iterator[Parse[Claim]]:
        if start := self._after(_WANTS, at):  # "I want errors to go to the log" is "errors should go to the log"
            for after, cost, subject in self.nouns(start):
                for end, more, action in self.actions(after + 1, "base") if self.word(after) == "to" else ():
                    if subject.pronoun not in ("you", "us", "them"):
                        yield Parse(end, cost + more - 1, Claim(Clause(subject, Predicate(action, "should"))))
        if start := self._after(_WHAT_IF, at):
            for end, cost, condition in self.conditions(start):
                yield Parse(end, cost, Claim(WHAT_HAPPENS, "asked", condition))
        if start := self._after(_SEES_NONE, at):
            for end, cost, noun in self.nouns(start - 1):
                missing = Predicate(Action("be", None, (*say("no"), *noun.words[1:])))
                yield Parse(end, cost - 1, Claim(Clause(Noun(say("there"), noun.plural), missing), "hedged"))

    @rule
    def _bare_claims(self, at: int) -> Iterator[Parse[Claim]]:
        yield from (Parse(end, cost, Claim(clause)) for end, cost, clause in self.clauses(at))
        for end, cost, (clause, leading) in self.questions(at):
            yield Parse(end, cost, Claim(clause, "leading" if leading else "asked"))
        if self.word(at) in ("how", "why"):
            for end, cost, (clause, is_negative) in self.questions(at + 1):
                asked = clause._replace(predicate=clause.predicate._replace(negated=is_negative))
                yield Parse(end, cost, Claim(asked, "asked", asks=self.word(at)))
        if self.word(at) == "which":  # "…, which breaks the build"
            for end, cost, predicate in self.predicates(at + 1, False):
                yield Parse(end, cost, Claim(Clause(Noun(say("that"), pronoun="that"), predicate)))
        if self.word(at) in ("no", "too") and self.word(at - 1) in (",", "-"):  # "no users yet", "too slow"
            for end, cost, rest in self.after_be(at):
                nouns = [parse.value for parse in self.nouns(at)]
                if not nouns:
                    yield Parse(end, cost + 2, Claim(Clause(_IT, Predicate(Action("be", None, rest)))))
                elif self.word(end - 1) == "yet" or self.word(at) == "too" or self.word(at + 1) == "reason":
                    there = Noun(say("there"), nouns[0].plural, "there")
                    yield Parse(end, cost + 2, Claim(Clause(there, Predicate(Action("be", None, rest)))))
