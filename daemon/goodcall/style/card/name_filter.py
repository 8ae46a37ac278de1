"""What a card may show: nothing that names a project, a path, a person or a `never_mention` word."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.privacy.names import mentions, name_parts, names_of_place, unmask
from goodcall.privacy.numbers import private_numbers
from goodcall.privacy.places import Place
from goodcall.privacy.vocabulary import dictionary, is_everyday, product_kinds, word_list
from goodcall.store.turn_index import IndexedTurn
from goodcall.terminal import one_line
from goodcall.turn import Turn

CUT = "[…]"
_EDGES = re.compile(r"([(\"'“`]*+)(.*?)([.,;:!?)\"'”`]{0,4})")
_CONTRACTION = re.compile(r"\b[a-z]{1,7}n['’]t\b|['’](?:s|re|ve|ll|d|m)\b")
# With two hyphens a word is taken for a branch or a command, unless it is one of these.
_IDIOM = re.compile(r"(end|step|line|one|side|case)-(?:to|by)-\1|(?:up-to|out-of)-date|back-and-forth", re.IGNORECASE)
_MOST_CUT = 0.25  # of a text's words; beyond that it no longer says anything
_LONGEST_TEXT = 600


class NameFilter:
    def __init__(self, turns: Iterable[IndexedTurn], places: Iterable[Place], banned: Sequence[str]) -> None:
        """`places` are all that are known: people speak of one project while working in another."""
        samples = {(item.place, item.turn.branch): item for item in turns}.values()
        names = [name for item in samples for name in names_of_place(item.turn, item.place.repo)]
        for folder, repo in {(place.project, repo) for place in places for repo in (None, *place.repos)}:
            names += names_of_place(Turn(id="", host="", session="", file="", line=0, ts="", text="", cwd=folder), repo)
        self._banned = {name: _letters(name).removesuffix("y") for name in (*banned, *names)}
        self._context = LeakContext(anonymized=True)

    def allows(self, text: str) -> bool:
        """Whether words of our own may be shown, which can give something away only by chance."""
        letters = _letters(text)  # a quick first look: there may be thousands of names
        return not mentions(text, [name for name, stem in self._banned.items() if stem in letters])

    def own_text(self, text: str) -> str | None:
        """Our own wording, with any banned word cut."""
        return self._cut(text, strict=False)

    def users_text(self, text: str) -> str | None:
        """The user's or a model's wording, with anything cut that may be a name, a path or an identifier."""
        return self._cut(text, strict=True)

    def allows_whole(self, text: str) -> bool:
        return self.users_text(text) == one_line(text)

    def private_words(self, text: str) -> list[str]:
        """Returns the words that `users_text` would cut."""
        return [edges[2] for edges, is_private in self._words(text, strict=True) if is_private]

    def allows_file_name(self, name: str) -> bool:
        stem = Path(name.split()[0]).stem
        return self.allows(name) and self.allows_whole(" ".join(name_parts(stem)).replace("agents", "agent"))

    def _cut(self, text: str, *, strict: bool) -> str | None:
        if len(text) > _LONGEST_TEXT:
            return None
        words = list(self._words(text, strict=strict))
        shown = (f"{it[1]}{CUT}{it[3]}".replace("`", "") if is_private else it[0] for it, is_private in words)
        result, cuts = " ".join(shown), sum(is_private for _, is_private in words)
        # A name of several words is not caught word by word.
        return result if cuts <= _MOST_CUT * len(words) and self.allows(result) else None

    def _words(self, text: str, *, strict: bool) -> Iterator[tuple[re.Match[str], bool]]:
        """Yields each word between its punctuation, and whether it must be cut."""
        words = one_line(_without_private_numbers(text) if strict else text).split(" ")
        suspect = not self.allows(text)
        for before, word in zip([".", *words], words, strict=False):
            edges = _EDGES.fullmatch(word)
            assert edges
            starts_sentence = before.endswith((".", "!", "?", ":"))
            is_banned = suspect and not self.allows(word)
            yield edges, is_banned or (strict and self._may_identify(edges[2], starts_sentence))

    def _may_identify(self, word: str, starts_sentence: bool) -> bool:
        if product_kinds().get(word.lower()) or _IDIOM.fullmatch(word):  # people and companies have no kind
            return False
        if "/" in word:  # two plain words can be a branch, a folder or a repository
            return word != "and/or"
        parts = re.findall(r"[^\W\d_]+", _CONTRACTION.sub("", word.lower()))
        if word.count("-") > 1 or any(not is_everyday(part) and dictionary.has_proper_noun(part) for part in parts):
            return word.removesuffix("s") not in word_list("acronyms")
        if word.isupper() and is_everyday(word.lower()):  # shouting is not a name
            word = word.lower()
        return bool(find_leak(word if starts_sentence else f"the {word}", self._context))


def _without_private_numbers(text: str) -> str:
    """A phone number is several words, each of them harmless alone."""
    for start, end in reversed(list(private_numbers(text))):
        text = f"{text[:start]}{CUT}{text[end:]}"
    return text


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", unmask(text).casefold())
