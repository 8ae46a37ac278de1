"""Clauses: statements, questions, conditions and relative clauses."""

from collections.abc import Iterator

from goodcall.judgment.wording import word_classes as classes
from goodcall.judgment.wording.chart import Parse, rule
from goodcall.judgment.wording.phrases import Action, Clause, Noun, Phrase, Predicate, count, say
from goodcall.judgment.wording.reporting import predicate_words, reported
from goodcall.judgment.wording.verb_grammar import VerbGrammar, prefixed

_THERE = Noun(say("there"), pronoun="there")
_DESCRIBING_VERBS = classes.words("use run contain hold wait point depend rely come list show")  # "jobs using it"
_SETTING = classes.words("in on for with without during after at by under when while")
_SINGULAR_VERBS = ("is", "was", "does", "has")
_PLURAL_VERBS = ("are", "were", "do", "have")


class ClauseGrammar(VerbGrammar):
    @rule
    def clauses(self, at: int) -> Iterator[Parse[Clause]]:
        yield from self._plain_clauses(at)
        if self.word(at) in _SETTING:
            fixed = [Parse(at + 2, 0, say(phrase))] if (phrase := self.set_phrase(at)) else []
            for after, cost, setting in (*fixed, *self.prepositional(at)):
                if count(setting, "pronoun"):  # "for the ones that are fixed" does not say that "that" is fixed
                    continue
                for end, more, clause in self._plain_clauses(after + (self.word(after) == ",")):
                    yield Parse(end, cost + more + 1, clause._replace(setting=(*setting, *say(","))))

    @rule
    def _plain_clauses(self, at: int) -> Iterator[Parse[Clause]]:
        if self.word(at) == "there":
            for plural in (False, True):
                for end, cost, predicate in self.predicates(at + 1, plural):
                    if predicate.action.verb == "be":
                        yield Parse(end, cost, Clause(_THERE._replace(plural=plural), predicate))
        for after, cost, subject in self.subjects(at):
            for end, more, predicate in self.predicates(after, subject.plural):
                yield Parse(end, cost + more, Clause(subject, predicate))
                if self.word(end) in ("and", "but", "or"):
                    for last, most, second in self.predicates(end + 1, subject.plural):
                        yield Parse(
                            last, cost + more + most + 2, Clause(subject, predicate, ((self.word(end), second),))
                        )

    @rule
    def subjects(self, at: int) -> Iterator[Parse[Noun]]:
        for end, cost, noun in self.nouns(at):
            if noun.pronoun in ("them", "us", "itself", "themselves"):
                continue
            yield Parse(end, cost, noun)
            if not noun.pronoun:
                for last, more, place in self.prepositional(end):
                    for final, most, second in (Parse(last, 0, ()), *self.prepositional(last)):
                        words = (*noun.words, *place, *second)
                        yield Parse(final, cost + more + most + 1 + bool(second), noun._replace(words=words))
        for end, cost, doing in self.verbal(at, "gerund"):
            yield Parse(end, cost + 2, Noun(doing))

    @rule
    def predicates(self, at: int, plural: bool) -> Iterator[Parse[Predicate]]:
        start, adverbs = self.adverbs(at)
        auxiliary = self.word(start)
        if auxiliary in classes.AUXILIARIES:
            slip = 4 * (auxiliary in (_SINGULAR_VERBS if plural else _PLURAL_VERBS))
            for end, cost, predicate in self._after_auxiliary(start + 1, auxiliary):
                yield Parse(end, cost + slip, predicate._replace(adverbs=(*adverbs, *predicate.adverbs)))
        present = "base" if plural else "s"
        for form in (present, "past") if auxiliary not in ("be", "been") else ():
            for end, cost, action in self.single_actions(start, form):
                # A past form may be a participle instead, as in "the files changed by the hook".
                yield Parse(end, cost + (form == "past"), Predicate(action, adverbs=adverbs, is_past=form == "past"))

    @rule
    def _after_auxiliary(self, at: int, auxiliary: str) -> Iterator[Parse[Predicate]]:
        at, adverbs = self.adverbs(at)
        negated = self.word(at) == "not"
        at += negated
        is_past = auxiliary in ("was", "were", "did", "had")
        if auxiliary in classes.BE:
            actions = [Parse(end, cost, Action("be", None, rest)) for end, cost, rest in self.after_be(at)]
        else:
            actions = self.actions(at, "participle" if auxiliary in ("have", "has", "had") else "base")
        kept = auxiliary if auxiliary in classes.MODALS else "have" * (auxiliary in ("have", "has", "had"))
        for end, cost, action in actions:
            yield Parse(end, cost, Predicate(action, kept, negated, adverbs, is_past))

    @rule
    def questions(self, at: int) -> Iterator[Parse[tuple[Clause, bool]]]:
        """A yes-or-no question as a statement, and whether it expects a yes: "won't that fail?"."""
        auxiliary = self.word(at)
        if auxiliary not in classes.AUXILIARIES:
            return
        if auxiliary in ("can", "could") and {self.word(at + 1), self.word(at + 2)} & {"we", "you"}:
            return  # a request
        leading = self.word(at + 1) == "not"
        start = at + 1 + leading
        there = [Parse(start + 1, 0, _THERE._replace(plural=auxiliary in _PLURAL_VERBS))] * (
            self.word(start) == "there"
        )
        for after, cost, subject in (*there, *self.subjects(start)):
            if self.word(start) in ("this", "that") and self.token(start + 1).readings.verb and not subject.pronoun:
                continue  # "is this called twice?" is not about "this called twice"
            if auxiliary not in (_SINGULAR_VERBS if subject.plural else _PLURAL_VERBS):
                for end, more, predicate in self._after_auxiliary(after, auxiliary):
                    if not predicate.negated:
                        yield Parse(end, cost + more, (Clause(subject, predicate), leading))
                    elif not leading:  # "will it not fail?"
                        yield Parse(end, cost + more, (Clause(subject, predicate._replace(negated=False)), True))

    @rule
    def conditions(self, at: int) -> Iterator[Parse[tuple[str, Phrase]]]:
        """The conjunction and the reported clause of "when the list is empty"."""
        if found := self.phrase_at(at, classes.CONDITIONS):
            conjunction, start = found
            for end, cost, clause in self.clauses(start):
                first = reported(clause, anyone=True)
                yield Parse(end, cost, (conjunction, first))
                if self.word(end) in ("and", "or"):
                    for last, more, second in self.clauses(end + 1):
                        both = (*first, *say(self.word(end)), *reported(second, anyone=True))
                        yield Parse(last, cost + more + 1, (conjunction, both))

    def embedded_clauses(self, at: int) -> list[Parse[Phrase]]:
        return [Parse(end, cost, reported(clause)) for end, cost, clause in self._plain_clauses(at)]

    def embedded_questions(self, at: int) -> list[Parse[Phrase]]:
        word = self.word(at)
        if word not in ("if", "whether", "what", "why", "how", "where", "when"):
            return []
        found = [*self.embedded_clauses(at + 1), *self.infinitives(at + 1)]
        if word == "what":
            found = [parse._replace(cost=max(0, parse.cost - 3)) for parse in found]  # its verb rightly has no object
            found += self._reported_predicates(at + 1, plural=False)
        return prefixed(say("whether" if word == "if" else word), found)

    def _reported_predicates(self, at: int, plural: bool) -> list[Parse[Phrase]]:
        return [Parse(end, cost, predicate_words(found, plural)) for end, cost, found in self.predicates(at, plural)]

    def relative_clauses(self, at: int, plural: bool, head: str) -> list[Parse[Phrase]]:
        word = self.word(at)
        found = list(self.infinitives(at)) if head in classes.NOUNS_WITH_INFINITIVE else []
        if head in classes.NOUNS_WITH_CLAUSE:
            found += prefixed(say("that"), self.embedded_clauses(at + (word == "that")), 1)
        if word in ("that", "which", "who"):
            found += prefixed(say(word), self._reported_predicates(at + 1, plural), 1)
        if word == "where":
            found += prefixed(say(word), self.embedded_clauses(at + 1), 1)
        start = at + (word in ("that", "which"))
        if start > at or word in ("we", "you", "they"):
            for end, cost, clause in self._plain_clauses(start):
                action = clause.predicate.action  # the noun is this verb's missing object
                if not action.object and action.verb not in classes.NO_OBJECT | {"be"} and len(action.rest) < 5:
                    found.append(Parse(end, max(2, cost - 1), (*say("that"), *reported(clause))))
        if self.word(at + 1) in classes.PREPOSITIONS and "base" not in self.token(at).readings.forms:
            found += [parse._replace(cost=parse.cost + 3) for parse in self.passives(at) if parse.end > at + 2]
        if self.token(at).readings.verb in _DESCRIBING_VERBS:
            found += prefixed((), self.verbal(at, "gerund"), 3)
        return found
