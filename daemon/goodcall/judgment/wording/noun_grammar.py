"""Noun phrases."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from goodcall.judgment.wording import word_classes as classes
from goodcall.judgment.wording.chart import Chart, Parse, rule
from goodcall.judgment.wording.phrases import Noun, Phrase, Piece, count, lemmas, say
from goodcall.judgment.wording.tokens import Token
from goodcall.privacy.vocabulary import word_list
from goodcall.privacy.vocabulary.inflection import with_s

_MOST_MODIFIERS = 4
_TERMS = classes.words("case pagination position function time scan search")
_CONTAINERS = classes.words("table endpoint page api list file folder directory module package service queue array")
_TAKE_KINDS = classes.words("use with than catch throw raise")
_INTRODUCING = classes.words("not just be as like have has add create need needs spawn build")
_REPORTED_PRONOUNS = {"this": "that", "these": "those", "us": "the project"}


class _Determiner(NamedTuple):
    words: Phrase = ()
    number: str = ""  # "one", "many" (plurals and mass nouns), or "" for either


def _determiners() -> dict[str, _Determiner]:
    reported = dict.fromkeys(("this", "that", "these", "those", "our"), "the") | dict.fromkeys(("my", "his"), "their")
    reported |= {
        "the following": "a particular",
        "way too much": "far too much",
        "way too many": "far too many",
        "your": "the agent's",
        "my own": "their own",
        "our own": "the project's own",
    }
    numbers = {
        "one": "a|an|each|every|another|this|that|every single|such a|the following",
        "many": "these|those|both|many|not many|several|few|a few|fewer|most|more|less|much|too many|too much"
        "|way too much|way too many|so many|enough"
        "|a lot of|lots of|a couple of|a bunch of|all",
        "": "the|our|my|his|my own|our own|your|their|its|no|any|some",
    }
    table = {
        typed: _Determiner(say(reported.get(typed, typed)), number)
        for number, group in numbers.items()
        for typed in group.split("|")
    }
    for whole in (
        "all",
        *(f"{share} of" for share in classes.words("all both most some none any half one two three each")),
    ):
        for part in ("the", "these", "those", "our"):
            table[f"{whole} {part}"] = _Determiner(say(whole, "the"), "many")
    return dict(sorted(table.items(), key=lambda item: -len(item[0])))


_DETERMINERS = _determiners()
_FIRST_WORDS = frozenset(typed.split()[0] for typed in _DETERMINERS)
# Singular nouns that follow a preposition with no article.
_SET_PHRASES = {
    "by default", "by hand", "by name", "by version", "by mistake", "by accident", "in place", "in parallel",
    "in practice", "in theory", "in general", "on call",
    "under test", "on demand", "on purpose", "in sync", "in flight",
    "at random", "in person", "for free", "for example", "at least", "at most", "at once", "at all", "in total",
    "on save", "on error", "on exit", "on start", "on hover", "on load", "on push", "on merge", "on timeout",
    "on retry", "on restart", "in bulk", "in advance", "up front", "in full", "on top", "at night", "by date",
    "by key", "by type", "as well", "for now", "on commit",
}  # fmt: skip


class NounGrammar(Chart, ABC):
    @abstractmethod
    def relative_clauses(self, at: int, plural: bool, head: str) -> list[Parse[Phrase]]: ...

    def set_phrase(self, at: int) -> str | None:
        pair = f"{self.word(at)} {self.word(at + 1)}"
        return pair if pair in _SET_PHRASES else None

    @rule
    def nouns(self, at: int) -> Iterator[Parse[Noun]]:
        """A noun phrase, or two joined by "and" or "or"."""
        if self.word(at) in ("only", "both", "even") and self.word(at + 1) not in ("only", "both", "even"):
            for end, cost, noun in self.nouns(at + 1):
                if not noun.pronoun and (self.word(at) != "both" or "and" in lemmas(noun.words)):
                    yield Parse(end, cost + 1, noun._replace(words=(*say(self.word(at)), *noun.words)))
        for first in self._qualified_noun(at):
            yield first
            joiner = self.word(first.end)
            if joiner in ("and", "or"):
                for end, cost, second in self.nouns(first.end + 1):
                    if second.pronoun or first.value.pronoun:
                        continue
                    words = (*first.value.words, *say(joiner), *second.words)
                    yield Parse(end, first.cost + cost + 1, Noun(words, plural=joiner == "and" or second.plural))
            elif joiner == ",":
                yield from self._listed(first)

    def _listed(self, first: Parse[Noun]) -> Iterator[Parse[Noun]]:
        for second in self._qualified_noun(first.end + 1):
            at = second.end + (self.word(second.end) == ",")
            if self.word(at) in ("and", "or"):
                for end, cost, third in self._qualified_noun(at + 1):
                    if not (first.value.pronoun or second.value.pronoun or third.pronoun):
                        words = (*first.value.words, *say(","), *second.value.words, *say(self.word(at)), *third.words)
                        yield Parse(end, first.cost + second.cost + cost + 2, Noun(words, plural=True))

    @rule
    def _qualified_noun(self, at: int) -> Iterator[Parse[Noun]]:
        for core in (*self._pronoun(at), *self.simple_nouns(at)):
            yield core
            noun = core.value
            if noun.pronoun:
                continue
            if self.word(core.end) == "of":
                for end, cost, whole in self.after_preposition(core.end + 1):
                    yield Parse(end, core.cost + cost, noun._replace(words=(*noun.words, *say("of"), *whole)))
            for end, cost, relative in self.relative_clauses(core.end, noun.plural, noun.words[-1].lemma):
                yield Parse(end, core.cost + cost, noun._replace(words=(*noun.words, *relative)))

    @abstractmethod
    def after_preposition(self, at: int) -> list[Parse[Phrase]]: ...

    def _pronoun(self, at: int) -> Iterator[Parse[Noun]]:
        word = self.word(at)
        if word in classes.PRONOUNS:
            plural = word in ("they", "them", "these", "those", "we", "us", "you", "i", "both")
            yield Parse(
                at + 1,
                0,
                Noun((Piece(_REPORTED_PRONOUNS.get(word, word), "" if word == "us" else "pronoun"),), plural, word),
            )
            if self.word(at + 1) in ("all", "both") and word == "them":
                yield Parse(at + 2, 0, Noun((Piece(word, "pronoun"), *say(self.word(at + 1))), plural, word))
        elif found := self.phrase_at(at, ("the same", "almost the same", "each other", "the others")):
            yield Parse(found[1], 2, Noun(say(found[0])))
        elif found := self.phrase_at(at, ("no one", *classes.INDEFINITES)):
            yield Parse(found[1], 0, Noun(say(found[0]), word == "others"))
            if self.word(found[1]) == "else":
                yield Parse(found[1] + 1, 0, Noun(say(found[0], "else")))
            for end, cost, quality in self.qualities(found[1]) if found[0].endswith("thing") else ():
                yield Parse(end, cost + 1, Noun((*say(found[0]), *quality)))

    @rule
    def simple_nouns(self, at: int) -> Iterator[Parse[Noun]]:
        """A determiner, modifiers and a head noun."""
        token = self.token(at)
        if token.kind == "name" and token.name.alone:
            piece = Piece(token.name.alone, "vague" if token.name.vague else "noun", "product" * token.name.product)
            yield from self._with_possession(Parse(at + 1, 1, Noun((piece,), token.name.plural)))
        elif token.kind == "name" and (token.name.proper or self.word(at - 1) in ("use", "uses", "using", "via")):
            yield Parse(at + 1, 3, Noun((Piece("a particular tool", "vague"),)))
        if token.kind == "number" or token.text in classes.NUMBERS - {"one"}:
            is_subject = at == 0 or self.word(at - 1) == ","  # "10k fails" does not say what there are 10k of
            yield Parse(at + 1, 2, Noun((Piece(token.text, "unsayable" if is_subject else ""),)))
        if token.text in ("version", "port", "step", "page", "line") and self.token(at + 1).kind == "number":
            yield Parse(at + 2, 0, Noun((Piece(token.text, "noun"), *say(self.word(at + 1)))))
        options = [(at, _Determiner())]
        if token.text in _FIRST_WORDS and (found := self.phrase_at(at, _DETERMINERS)):
            points_back = found[0] == "that" and self.word(at - 1) in classes.PREPOSITIONS
            options.append((found[1], _Determiner(say("that"), "one") if points_back else _DETERMINERS[found[0]]))
        for start, determiner in options:
            for noun in self._headed(start, determiner, after=self.word(at - 1)):
                yield from self._with_possession(noun)

    def _with_possession(self, owner: Parse[Noun]) -> Iterator[Parse[Noun]]:
        yield owner
        if self.word(owner.end) == "'s":
            *before, last = owner.value.words
            owned = last._replace(text=last.text + ("'" if last.text.endswith("s") else "'s"))
            for end, cost, noun in self._headed(owner.end + 1, _Determiner((*before, owned)), after=""):
                yield Parse(end, owner.cost + cost, noun)

    def _headed(self, at: int, determiner: _Determiner, after: str) -> Iterator[Parse[Noun]]:
        for end, cost, modifiers in self._modifiers(at, _MOST_MODIFIERS):
            head = self._head(self.token(end), has_opening=bool(determiner.words or modifiers))
            if head is None:
                continue
            piece, plural, mass, strain = head
            counted = any(word.text[:1].isdigit() or word.text in classes.NUMBERS for word in modifiers)
            agrees = {"one": counted or not plural, "many": plural or mass}.get(determiner.number, True)
            if not agrees or (mass and not (determiner.words or modifiers) and self._may_be_a_verb(end)):
                continue
            opening = determiner.words
            if not (opening or plural or mass or counted or after == "per"):
                yield from self._with_missing_article(at, Parse(end + 1, cost + strain, (*modifiers, piece)))
                continue
            if not opening and count(modifiers[:1], "gap") and not mass:
                opening = say("the")
            elif opening == say("the") and plural and not any(word.text in classes.ORDERING for word in modifiers):
                opening = (Piece("the", "spare"),)
            noun = Noun((*opening, *modifiers, piece), plural and self.word(at - 2) not in ("one", "each"))
            yield Parse(end + 1, cost + strain, noun)
            if self.token(end + 1).kind == "name" and determiner.words and piece.role == "noun":  # "the option max_age"
                unnamed = noun._replace(words=(*opening, Piece("", "gap"), *modifiers, piece))
                names_two = plural and self.word(end + 2) == "and" and self.token(end + 3).kind == "name"
                yield Parse(end + 2 + 2 * names_two, cost + strain + 1, unnamed)

    def _may_be_a_verb(self, at: int) -> bool:
        """As in "it is not focus on speed"."""
        return self.word(at - 1) in classes.BE | {"not", "be"} and "base" in self.token(at).readings.forms

    def _with_missing_article(self, at: int, bare: Parse[Phrase]) -> Iterator[Parse[Noun]]:
        """People drop articles. Supplying one is safe only where the words can be nothing but a noun phrase."""
        before, (*modifiers, head) = self.word(at - 1), bare.value
        readings = self.token(bare.end - 1).readings
        follows_verb_slot = not modifiers and (before in ("not", "just", "be", "to") or before.endswith("ing"))
        opens_as_verb = bare.value[0].role == "quality" and bare.value[0].text.endswith("ing")
        if readings.guessed or head.lemma in classes.TIME_NOUNS or follows_verb_slot or opens_as_verb:
            return
        if not modifiers and (before in _TAKE_KINDS or self.ahead(at - 2, 2) == "instead of "):
            yield Parse(bare.end, bare.cost + 2, Noun((head._replace(text=with_s(head.text)),), True))  # "use decimal"
            return
        is_framed = before in classes.PREPOSITIONS - {"to", "as", "like"} or self.word(bare.end) in classes.AUXILIARIES
        if not readings.verb or is_framed or (modifiers and (self.token(at - 1).readings.verb or before == "and")):
            article = "a" if before in _INTRODUCING or before in classes.BE else "the"
            strain = 2 + (bool(readings.verb) and not is_framed)
            yield Parse(bare.end, bare.cost + strain, Noun((Piece(article, lemma="supplied"), *bare.value)))

    @staticmethod
    def _head(token: Token, *, has_opening: bool) -> tuple[Piece, bool, bool, int] | None:
        """The piece, whether it is plural, whether it needs no article, and the cost."""
        readings = token.readings
        if readings.noun and token.text != "ones":
            return Piece(readings.spelling, "noun", readings.noun), readings.plural, readings.mass, 2 * readings.guessed
        if not has_opening:
            return None
        if token.text in ("one", "ones"):
            return Piece(token.text, "pronoun"), token.text == "ones", False, 1
        if "gerund" in readings.forms:
            return Piece(token.text, "noun", readings.verb), False, True, 3
        if token.kind == "name" and token.name.alone.startswith(("the ", "a ")) and " for " not in token.name.alone:
            piece = Piece(
                token.name.alone.split(" ", 1)[1].removeprefix("particular "), "vague" if token.name.vague else "noun"
            )
            return piece, token.name.plural, False, 2
        return None

    @rule
    def _modifiers(self, at: int, room: int) -> Iterator[Parse[Phrase]]:
        yield Parse(at, 0, ())
        if room:
            for first in self._modifier(at):
                for end, cost, rest in self._modifiers(first.end, room - 1):
                    is_noun = first.value[-1].role == "noun"
                    if not (is_noun and rest and rest[0].role in ("quality", "spare", "")):  # adjectives come first
                        yield Parse(end, first.cost + cost, (*first.value, *rest))

    def _modifier(self, at: int) -> Iterator[Parse[Phrase]]:
        token = self.token(at)
        readings = token.readings
        if token.kind == "name":
            if not token.name.unsure or self.word(at - 1) in _FIRST_WORDS:
                yield Parse(
                    at + 1,
                    2,
                    (
                        Piece(token.name.modifier, "noun")
                        if token.name.modifier
                        else Piece("", "gap", "product" * token.name.product),
                    ),
                )
        elif token.kind == "number" or token.text in classes.NUMBERS | classes.ORDERING:
            yield Parse(at + 1, 0, say(token.text))
        elif token.text in word_list("two_faced") and self.token(at + 1).readings.noun not in _TERMS:
            return  # "cursor sessions" may be a product's
        elif token.text in classes.SPARE_ADJECTIVES:
            yield Parse(at + 1, 0, (Piece(token.text, "spare"),))
        else:
            yield from self.qualities(at)
            # A rare noun in front of another is often a name, unless it has the ending of a common noun.
            is_common = not readings.guessed or token.text.endswith(
                ("tion", "sion", "ment", "ance", "ence", "ity", "age", "ing")
            )
            if readings.noun and is_common and (not readings.plural or self.word(at + 1) in _CONTAINERS):
                yield Parse(at + 1, 1 + 2 * readings.guessed, (Piece(readings.spelling, "noun", readings.noun),))
            if readings.forms & {"participle", "gerund"} and "base" not in readings.forms:
                yield Parse(at + 1, 2, (Piece(token.text, "quality", readings.verb),))

    @rule
    def qualities(self, at: int) -> Iterator[Parse[Phrase]]:
        """An adjective with its degree: "far too slow"."""
        token = self.token(at)
        if token.readings.adjective:
            yield Parse(at + 1, 2 * token.readings.guessed, (Piece(token.readings.spelling, "quality"),))
        degree = self.phrase_at(at, ("a bit", "a little", "a lot", "kind of", *["that"] * (self.word(at - 1) == "not")))
        if (
            degree
            or token.text in classes.DEGREES - {"so", "only", "still", "already", "always"}
            or token.readings.adverb
        ):
            word, after = degree or (token.text, at + 1)
            for end, cost, quality in self.qualities(after):
                joined = {"over": "overly", "way": "far", "kind of": "somewhat"}.get(word, word)
                yield Parse(end, cost, (Piece(joined, "spare" if word in classes.SPARE_ADVERBS else ""), *quality))
