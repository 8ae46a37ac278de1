"""Verb phrases: a verb, its complements, and the prepositional phrases and adverbs after them."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator

from goodcall.judgment.wording import word_classes as classes
from goodcall.judgment.wording.chart import Parse, rule
from goodcall.judgment.wording.noun_grammar import NounGrammar
from goodcall.judgment.wording.phrases import Action, Form, Noun, Phrase, Piece, count, say

_MOST_TRAILERS = 4
_CIRCUMSTANCES = classes.words("in on at inside within during for via through across with")
_BE_FORMS = {"be": "base", "been": "participle", "being": "gerund"}
_TALK = (
    "at the moment",
    "right now",
    "at this point",
    "for example",
    "for instance",
    "as well",
    "in the end",
    "tbh",
    "imo",
    "btw",
    "or something",
    "somehow",
    "out there",
    "if possible",
    "going forward",
    "all the way",
    "in there",
    "in here",
    "first of all",
)
_FIXED_ADVERBS = (
    "any more",
    "any longer",
    "over time",
    "at a time",
    "more than once",
    "so far",
    "somewhere else",
    "anywhere else",
    "all the time",
    "a lot",
)
_Complement = tuple[Noun | None, Phrase]


class VerbGrammar(NounGrammar):
    @abstractmethod
    def embedded_clauses(self, at: int) -> list[Parse[Phrase]]: ...

    @abstractmethod
    def embedded_questions(self, at: int) -> list[Parse[Phrase]]: ...

    def adverbs(self, at: int) -> tuple[int, Phrase]:
        """The adverbs that may stand before a verb, and where they end."""
        found: list[Piece] = []
        while True:
            if self.phrase_at(at, ("no longer",)):
                found += say("no longer")
                at += 2
            elif (
                self.word(at) in classes.MID_ADVERBS
                or self.ahead(at - 1, 2) == "not yet "
                or self.token(at).readings.adverb
            ):
                found += self._adverb(at)
                at += 1
            else:
                return at, tuple(found)

    def _adverb(self, at: int) -> Phrase:
        word = self.word(at)
        if self.word(at - 1) == "not" and word in (
            "just",
            "really",
            "completely",
            "totally",
            "directly",
            "simply",
            "yet",
        ):
            return say(word)  # "not just X" is not "not X"
        if word == "just" and self.word(at - 1) in classes.BE:
            return say("only")
        if word in classes.CHATTER or (word in ("just", "simply") and self.word(at - 1) in classes.MODALS):
            return ()
        return (Piece({"maybe": "perhaps"}.get(word, word), "spare" if word in classes.SPARE_ADVERBS else ""),)

    @rule
    def actions(self, at: int, form: str) -> Iterator[Parse[Action]]:
        """A verb phrase whose verb has the given form, with any that are joined to it."""
        for first in self.single_actions(at, form):
            yield first
            joiner = first.end + (self.word(first.end) == "," and self.word(first.end + 1) == "and")
            if (
                self.word(joiner) in ("and", "or")
                and form in ("base", "gerund", "participle")
                and not count(first.value.rest, "verb")
            ):
                for end, cost, second in self.actions(joiner + 1, form):
                    yield Parse(end, first.cost + cost + 1, first.value._replace(then=(self.word(joiner), second)))

    @rule
    def single_actions(self, at: int, form: str) -> Iterator[Parse[Action]]:
        at, adverbs = self.adverbs(at)
        readings = self.token(at).readings
        if _BE_FORMS.get(self.word(at)) == form:
            for end, cost, rest in self.after_be(at + 1):
                yield Parse(end, cost, Action("be", None, rest, adverbs))
        elif form in readings.forms:
            for after, cost, (noun, complement) in self._complements(at + 1, readings.verb):
                for end, more, trailers in self.trailers(after, _MOST_TRAILERS):
                    bare = not (noun or complement or readings.verb in classes.INTRANSITIVE)
                    strain = 2 * readings.guessed + (bare and (1 if trailers else 4))
                    yield Parse(
                        end, cost + more + strain, Action(readings.verb, noun, (*complement, *trailers), adverbs)
                    )

    @rule
    def _complements(self, at: int, verb: str) -> Iterator[Parse[_Complement]]:
        yield Parse(at, 0, (None, ()))
        word = self.word(at)
        for end, cost, phrase in self._clausal_complements(at, verb):
            yield Parse(end, cost, (None, phrase))
        if word in classes.PARTICLES - {"in", "on", "over", "through", "around"}:
            for end, cost, noun in self._objects(at + 1):
                yield Parse(end, cost, (None, (*say(word), *noun.words)))
        if verb in classes.NO_OBJECT:
            return
        for after, cost, noun in self._objects(at):
            yield Parse(after, cost, (noun, ()))
            for end, more, phrase in self._after_object(after, verb):
                yield Parse(end, cost + more, (noun, phrase))

    def _objects(self, at: int) -> list[Parse[Noun]]:
        return [parse for parse in self.nouns(at) if parse.value.pronoun not in ("i", "we", "they", "you")]

    def _clausal_complements(self, at: int, verb: str) -> Iterator[Parse[Phrase]]:
        if verb in classes.LINKING:
            yield from self._described(at)
        if verb in ("get", "stay", "remain"):
            yield from self.passives(at)
        if verb in classes.TAKES_INFINITIVE:
            yield from self.infinitives(at)
        if verb in classes.TAKES_ING:
            yield from self.verbal(at, "gerund")
        if verb in classes.TAKES_QUESTION:
            skip = self.word(at) == "out"
            yield from prefixed(say("out" * skip), self.embedded_questions(at + skip))
        sure = verb == "make" and self.word(at) == "sure"
        if verb in classes.TAKES_CLAUSE or sure:
            start = at + sure + (self.word(at + sure) == "that")
            yield from prefixed(say("sure" * sure, "that"), self.embedded_clauses(start), 2 * (start == at))

    def _after_object(self, at: int, verb: str) -> Iterator[Parse[Phrase]]:
        if verb in classes.TAKES_RESULT:
            yield from self._described(at)
            yield from prefixed((), self.passives(at), 1)
        if verb == "make" and self.ahead(at - 1, 3) in ("it clear that ", "it obvious that "):
            yield from prefixed(say(self.word(at), "that"), self.embedded_clauses(at + 2))
        if verb in classes.TAKES_TWO:
            yield from (Parse(end, cost + 2, noun.words) for end, cost, noun in self._objects(at))
        if verb in classes.TAKES_BARE_VERB:
            yield from prefixed((), self.verbal(at, "base"), 1)
        if verb in classes.TAKES_OBJECT_INFINITIVE:
            yield from self.infinitives(at)

    def verbal(self, at: int, form: Form) -> list[Parse[Phrase]]:
        """A verb phrase that keeps its form in a report."""
        return [Parse(end, cost, action.words(form)) for end, cost, action in self.actions(at, form)]

    def infinitives(self, at: int) -> list[Parse[Phrase]]:
        return prefixed(say("to"), self.verbal(at + 1, "base")) if self.word(at) == "to" else []

    def passives(self, at: int) -> Iterator[Parse[Phrase]]:
        at, adverbs = self.adverbs(at)
        readings = self.token(at).readings
        if "participle" in readings.forms:
            verb = (*adverbs, Piece(self.word(at), "verb", readings.verb))
            yield from prefixed(verb, self.trailers(at + 1, _MOST_TRAILERS), 2 * readings.guessed)

    @rule
    def _described(self, at: int) -> Iterator[Parse[Phrase]]:
        """Adjectives as a complement: "too slow to use", "small and pure"."""
        for end, cost, quality in self.qualities(at):
            yield Parse(end, cost, quality)
            enough = self.word(end) == "enough"
            if enough or self.word(end - 2) == "too" or self.word(end - 1) in classes.ADJECTIVES_WITH_INFINITIVE:
                # "hard to read" rightly has no object
                doing = [parse._replace(cost=max(0, parse.cost - 3)) for parse in self.infinitives(end + enough)]
                yield from prefixed((*quality, *say("enough" * enough)), doing, cost)
            if self.word(end) in ("and", "or"):
                yield from prefixed((*quality, *say(self.word(end))), self._described(end + 1), cost)
            if self.word(end) == "of" or self.word(end - 1) == "worth":
                of = self.word(end) == "of"
                yield from prefixed((*quality, *say("of" * of)), self.after_preposition(end + of), cost)

    @rule
    def after_be(self, at: int) -> Iterator[Parse[Phrase]]:
        at, adverbs = self.adverbs(at)
        nouns = [Parse(end, cost + 1, noun.words) for end, cost, noun in self._objects(at)]
        places = [parse for parse in self.prepositional(at) if not count(parse.value, "lost")]
        for end, cost, complement in (*self._described(at), *nouns, *places):
            yield from prefixed((*adverbs, *complement), self.trailers(end, _MOST_TRAILERS - 1), cost)
        if fixed := self.set_phrase(at):
            yield from prefixed((*adverbs, *say(fixed)), self.trailers(at + 2, 2))
        if stale := self.phrase_at(at, ("out of date", "out of sync", "out of scope", "up to date")):
            yield from prefixed((*adverbs, Piece(stale[0], "quality")), self.trailers(stale[1], 2))
        if self.word(at) in ("down", "up", "off", "on", "there", "gone", "enough"):
            yield from prefixed((*adverbs, *say(self.word(at))), self.trailers(at + 1, 2), 1)
        yield from prefixed(adverbs, self.passives(at))
        yield from prefixed(adverbs, self.verbal(at, "gerund"))
        yield from prefixed(adverbs, self.infinitives(at), 1)
        yield from prefixed(
            adverbs, self.embedded_questions(at) if self.word(at) in ("what", "how", "where") else [], 1
        )

    @rule
    def trailers(self, at: int, room: int) -> Iterator[Parse[Phrase]]:
        yield Parse(at, 0, ())
        if room:
            for end, cost, first in self._trailer(at):
                yield from prefixed(first, self.trailers(end, room - 1), cost)

    @rule
    def _trailer(self, at: int) -> Iterator[Parse[Phrase]]:
        word = self.word(at)
        if self.ahead(at, 2) in ("for this ", "for that ") and not self.simple_nouns(at + 1):
            yield Parse(at + 2, 0, ())
        if talk := self.phrase_at(at, _TALK):
            yield Parse(talk[1], 0, ())
            return
        if fixed := self.phrase_at(at, (*_FIXED_ADVERBS, self.set_phrase(at) or "at all")):
            yield Parse(fixed[1], 0, say({"for now": "for the time being"}.get(fixed[0], fixed[0])))
        if word in classes.END_ADVERBS or self.token(at).readings.adverb:
            yield Parse(at + 1, 1, (Piece("there", "spare"),) if word in ("there", "here") else self._adverb(at))
        if word in classes.PARTICLES:
            yield Parse(at + 1, 2 if word in classes.PREPOSITIONS else 0, say(word))
        if word in ("too", "more", "less", "very", "so") and (
            self.token(at + 1).readings.adverb
            or self.word(at + 1) in ("often", "early", "late", "long", "fast", "much", "soon")
        ):
            yield Parse(at + 2, 0, say(word, self.word(at + 1)))
        yield from self.prepositional(at)
        yield from self._times(at)
        lacks_object = self.token(at - 1).readings.verb in ("allow", "enable", "recommend", "suggest")
        if self.token(at + 1).readings.verb not in classes.PURPOSES and not lacks_object:
            yield from prefixed((), self.infinitives(at), 1)
        if word == "not" and self.token(at - 1).readings.noun:  # "cents not dollars"
            yield from prefixed(say("and not"), self.after_preposition(at + 1), 2)
        if word in ("using", "including"):
            yield from prefixed(say(word), self.after_preposition(at + 1), 1)

    def _times(self, at: int) -> Iterator[Parse[Phrase]]:
        if self.ahead(at, 2) in ("once a ", "once an ", "twice a ") and self.word(at + 2) in classes.TIME_NOUNS:
            yield Parse(at + 3, 0, say(*self.ahead(at, 3).split()))
        if self.word(at) == "last" and self.word(at + 1) in ("week", "month", "year", "sprint", "quarter"):
            yield Parse(at + 2, 0, say("the", self.word(at + 1), "before"))
        if self.word(at) == "this" and self.word(at + 1) in classes.TIME_NOUNS - {"way"}:
            yield Parse(at + 2, 1, say("that", self.word(at + 1)))
        if (
            self.word(at) in ("every", "each", "multiple", "many", "several", "last", "next", *classes.NUMBERS)
            or self.token(at).kind == "number"
        ):
            for end, cost, noun in self.simple_nouns(at):
                if noun.words[-1].lemma in classes.TIME_NOUNS and (noun.plural or self.word(at) != "multiple"):
                    yield Parse(end, cost + 1, noun.words)

    @rule
    def prepositional(self, at: int) -> Iterator[Parse[Phrase]]:
        word = self.word(at)
        preposition, start = self.phrase_at(at, classes.LONG_PREPOSITIONS) or (word, at + 1)
        if word == "like" and (self.token(start).kind == "number" or self.word(start) in classes.NUMBERS):
            yield from prefixed(say("about"), self.after_preposition(start))
        elif word in ("when", "while"):
            yield from prefixed(say(word), self.verbal(start, "gerund"))
        elif start > at + 1 or word in classes.PREPOSITIONS - {"since"}:
            for end, cost, phrase in self.after_preposition(start):
                adjunct = (
                    len(phrase) + 1 if preposition in _CIRCUMSTANCES and self.word(at - 1) not in classes.BE else 0
                )
                yield Parse(end, cost, (Piece(preposition, adjunct=adjunct), *phrase))
            if word == "as":
                yield from prefixed(say(word), self.qualities(start), 1)
            if preposition in ("instead of", "rather than", "than"):
                yield from prefixed(say(preposition), self.prepositional(start), 1)
            if word in _CIRCUMSTANCES and self.token(start).kind == "name" and not self.token(start).name.alone:
                yield Parse(start + 1, 2, (Piece("", "lost"),))

    @rule
    def after_preposition(self, at: int) -> Iterator[Parse[Phrase]]:
        yield from (Parse(end, cost, noun.words) for end, cost, noun in self._objects(at))
        if self.word(at - 1) in classes.TAKES_GERUND:
            yield from prefixed((), self.verbal(at, "gerund"), 1)
        if self.ahead(at, 2) == "up to ":
            yield from prefixed(say("up to"), self.after_preposition(at + 2))
        if self.word(at) in ("what", "how", "whether", "where"):
            yield from prefixed((), self.embedded_questions(at), 1)


def prefixed(prefix: Phrase, parses: Iterable[Parse[Phrase]], cost: int = 0) -> list[Parse[Phrase]]:
    return [Parse(end, own + cost, (*prefix, *phrase)) for end, own, phrase in parses]
