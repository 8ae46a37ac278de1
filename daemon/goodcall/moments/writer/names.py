"""What an entry says in place of a name that it may not hold."""

import re
from itertools import takewhile

from goodcall.moments.writer.words import (
    DETERMINERS,
    PREPOSITIONS,
    UnclearError,
    is_noun,
    is_plural,
    is_verb,
    verb_of_past_form,
    verb_of_s_form,
)
from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.privacy.vocabulary import product_kinds, word_list

_ARTICLES = ("the", "a", "an", "our")
_SERVICE = re.compile(r"(?:provider|service|database|broker|tracker)$")  # a project has one, and calls it "the"
_PURPOSE = re.compile(r"(?: here)?(?: (?:for|in|on|to) .{1,150})?$")


class Names:
    """The names of one turn. A name that comes again is told as "that ..."."""

    def __init__(self, context: LeakContext) -> None:
        self._context = context
        self._told: dict[str, str] = {}

    def hide(self, text: str) -> str:
        """`text` with each name told by its kind. Raises UnclearError where the kind is not known."""
        words = text.split()
        said: list[str] = []
        for place, word in enumerate(words):
            if not self._is_name(word):
                said.append(word)
                continue
            article = said.pop() if said and said[-1] in _ARTICLES else ""
            before, nouns = said[-1] if said else "", list(takewhile(_is_plain_noun, words[place + 1 :]))
            if before in DETERMINERS or word.endswith("'s"):
                raise UnclearError
            if nouns and (said or article or not (verb_of_s_form(nouns[0]) or verb_of_past_form(nouns[0]))):
                if not article and len(said) > 1 and said[-2] in DETERMINERS and before not in PREPOSITIONS:
                    raise UnclearError  # inside a noun phrase: "the minimum NAME version"
                said.append(_before_nouns(word, article, nouns))
            elif article or (before in ("run", "use", "call") and len(words) == place + 2 and is_verb(words[-1])):
                raise UnclearError  # or a command and its subcommand
            else:
                said.append(self._alone(word, before))
        return re.sub(r"\ba(?= [aeio])", "an", " ".join(said))

    def hide_choice(self, new: str, old: str) -> tuple[str, str, str]:
        """The two sides of a choice, and what it was for, with which the second side may end."""
        purpose = next(_PURPOSE.finditer(old))[0]
        old, purpose = old.removesuffix(purpose), purpose.removeprefix(" here")
        kind = product_kinds().get(new.lower())
        if kind and kind == product_kinds().get(old.lower()) and self._is_name(new):
            self._told |= {new.lower(): "the former", old.lower(): "the latter"}
            return f"one {kind}", "another", self.hide(purpose)
        first, second = self._side(new), self._side(old)
        if first or second:
            return first or "an alternative", second or "an alternative", self.hide(purpose)
        if not purpose or self.hide(purpose) != purpose.strip():
            raise UnclearError  # nothing would be left to say
        return "one option", "another", self.hide(purpose)

    def _side(self, words: str) -> str | None:
        try:
            return self.hide(words)
        except UnclearError:
            return None

    def _is_name(self, word: str) -> bool:
        leak = " " not in word and find_leak(f"the {word}", self._context)
        return bool(leak and leak.kind in ("name", "identifier", "path", "unknown_word", "never_mention"))

    def _alone(self, name: str, before: str) -> str:
        kind = product_kinds().get(name.lower())
        if before in ("to", "can", "will", "not") and name.islower():
            raise UnclearError  # it may be a verb: "easy to grep"
        if name.lower() in self._told:
            return self._told[name.lower()]
        if not kind and (name.endswith("()") or before == "call"):
            kind = "function"
        elif not kind and (leak := find_leak(name, self._context)) and leak.kind == "path" and "." in name[1:]:
            kind = "file"
        elif not kind and before in ("in", "inside") and re.search(r"[a-z][A-Z]|_", name):
            kind = "place"
        if not kind or (before and before not in word_list("verbs") | word_list("function_words")):
            raise UnclearError
        told = f"another {kind}" if f"that {kind}" in self._told.values() else f"a particular {kind}"
        self._told[name.lower()] = f"that {kind}"
        return told


def _is_plain_noun(word: str) -> bool:
    return is_noun(word) and word not in word_list("function_words")


def _before_nouns(name: str, article: str, nouns: list[str]) -> str:
    """What replaces a name and its article before nouns: "a particular" for "the user_id" before "column"."""
    kind = product_kinds().get(name.lower())
    if kind and not any(nouns[0].startswith(word) for word in kind.split()):
        is_service = article and _SERVICE.search(kind)
        return f"{'a' if article == 'an' else article} {kind}" if is_service else f"a particular {kind}'s"
    if kind or not article or (name.isalpha() and name.islower()) or (len(nouns) > 1 and any(map(is_plural, nouns))):
        raise UnclearError  # with several words, a plural may be the verb
    return "certain" if is_plural(nouns[0]) else "a particular"
