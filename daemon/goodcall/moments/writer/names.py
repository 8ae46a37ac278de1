"""What an entry says in place of a name that it may not hold."""

import re

from goodcall.moments.writer.words import (
    DETERMINERS,
    UnclearError,
    is_noun,
    is_plural,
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
        for word, after in zip(words, [*words[1:], ""], strict=False):
            if not self._is_name(word):
                said.append(word)
                continue
            article = said.pop() if said and said[-1] in _ARTICLES else ""
            is_verb_next = verb_of_s_form(after) or verb_of_past_form(after)
            if is_noun(after) and after not in word_list("function_words") and (said or article or not is_verb_next):
                said.append(self._before_noun(word, article, after))
            elif article:
                raise UnclearError
            else:
                said.append(self._alone(word, said[-1] if said else ""))
        return re.sub(r"\ba(?= [aeio])", "an", " ".join(said))

    def hide_pair(self, new: str, old: str) -> tuple[str, str]:
        """The two sides of a choice. The second may end with what the choice was for."""
        purpose = next(_PURPOSE.finditer(old))[0]
        old = old.removesuffix(purpose)
        kinds = [product_kinds().get(side.lower()) or "option" if self._is_name(side) else None for side in (new, old)]
        if kinds[0] and kinds[1] and (kinds[0] == kinds[1] or "option" in kinds):
            kind = kinds[0] if kinds[0] == kinds[1] else "option"
            if kind == "option" and not purpose.removeprefix(" here"):
                raise UnclearError  # nothing would be left to say
            self._told |= {new.lower(): "the former", old.lower(): "the latter"}
            return f"one {kind}", f"another {self.hide(purpose)}"
        sides = [
            "an alternative" if kind == "option" else self.hide(side)
            for side, kind in zip((new, old), kinds, strict=True)
        ]
        return sides[0], f"{sides[1]} {self.hide(purpose)}"

    def _is_name(self, word: str) -> bool:
        leak = " " not in word and find_leak(f"the {word}", self._context)
        return bool(leak and leak.kind in ("name", "identifier", "path", "unknown_word", "never_mention"))

    def _before_noun(self, name: str, article: str, noun: str) -> str:
        """ "the user_id" before "column" gives "a particular"."""
        kind = product_kinds().get(name.lower())
        if kind and article and _SERVICE.search(kind):
            return f"{'a' if article == 'an' else article} {kind}"
        if kind and not noun.startswith(kind.split()[-1]):
            return f"a particular {kind}'s"
        if not article or (name.isalpha() and name.islower()):
            raise UnclearError
        return "certain" if is_plural(noun) else "a particular"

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
        if (
            not kind
            or (before and before not in word_list("verbs") | word_list("function_words"))
            or before in DETERMINERS
        ):
            raise UnclearError
        told = f"another {kind}" if f"that {kind}" in self._told.values() else f"a particular {kind}"
        self._told[name.lower()] = f"that {kind}"
        return told
