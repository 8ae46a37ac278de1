"""What an entry says in place of a name that it may not hold."""

import re
from itertools import takewhile

from goodcall.moments.writer.words import (
    DETERMINERS,
    PREPOSITIONS,
    UnclearError,
    is_noun,
    is_plural,
    is_small,
    is_verb,
    may_be_noun,
    verb_of,
    words_of,
)
from goodcall.privacy.leaks import LeakContext, find_leak
from goodcall.privacy.vocabulary import product_kinds
from goodcall.privacy.vocabulary.dictionary import has_common_word
from goodcall.privacy.vocabulary.inflection import past, stems

# The kind of a name that is no well-known product, from the word before it and its shape.
_KINDS = {
    r".*\(\)`?|call .*": "function",
    r"run `.*": "command",
    r".* `?--\w.*": "flag",
    r"(?:use|over) .*": "option",
    r".* `?(?:\.\w+|.*\.(?:py|[jt]sx?|go|rs|md|json|ya?ml|toml|lock|sh|sql|txt)|[A-Z]\w+file)`?": "file",
    r"in(?:side|to)? (?:.*/.*|[A-Z]\w*)": "place",
    r".* (?:`.*|.*[a-zA-Z]_[a-zA-Z].*)|in(?:side|to)? \S*[A-Z]\S*": "code element",
    r".* (?:[A-Z][a-z]+){2,}": "component",
}


class Names:
    """The names of one turn. A name that comes again is told as "that ..."."""

    def __init__(self, context: LeakContext) -> None:
        self._context = context
        self._told: dict[str, str] = {}

    def hide(self, text: str) -> str:
        """`text` with each name told by its kind. Raises UnclearError where the kind is not known."""
        words, said = words_of(text), ["", ""]
        while words:
            word = words.pop(0)
            if self._is_name(said[-1], word):
                has_subcommand = words and (is_verb(words[0]) or (may_be_noun(words[0]) and not is_noun(words[0])))
                if said[-1] in ("run", "use", "over") and word.islower() and has_subcommand:
                    word = f"`{word} {words.pop(0)}`"  # such as "git reset"
                while words and (self._is_name(word, words[0]) or re.fullmatch(r"[\d.]+", words[0])):
                    word += f" {words.pop(0)}"  # the rest of the name, or its version
                word = self._tell(word, said, words)
            said.append(word)
        return re.sub(r"\ban?(?= (.))", lambda it: "an" if it[1] in "aeio" else it[0], " ".join(filter(None, said)))

    def _is_name(self, before: str, word: str) -> bool:
        leak = find_leak(f"the {before} {word}", self._context) and find_leak(f"the {word}", self._context)
        return bool(leak and leak.kind in ("name", "identifier", "path", "url", "unknown_word", "never_mention"))

    def _tell(self, name: str, said: list[str], after: list[str]) -> str:
        """What replaces a name, and its article, which is taken off `said`."""
        article = said.pop() if said[-1] in ("the", "a", "an", "our") and said[-2] not in DETERMINERS else ""
        is_inside = not article and (said[-1] in DETERMINERS or (said[-2] in DETERMINERS and not is_small(said[-1])))
        is_subject = not article and said[-1] in ("", "and", "so", "when", "if")
        name, owns = name.removesuffix("'s"), "'s" * name.endswith("'s")
        kind = product_kinds().get(re.sub(r" [\d.]+$", "", name.lower()), "")
        if not kind and not article and said[-1] in DETERMINERS - {"this", "these", "those"}:
            raise UnclearError  # "no component" would say more than "no FPU"
        if not (article or is_inside or is_subject or is_small(said[-1]) or any(map(is_verb, stems(said[-1])))):
            raise UnclearError  # no article fits in "on older Pixels"
        first, second = [*after, "", ""][:2]
        acts = is_subject and verb_of(first) and second not in ("are", "were", "have", "do")  # "Redis stores the"
        if is_subject and is_verb(first) and not is_noun(first) and verb_of(second):
            raise UnclearError  # "git describe needs"
        if (acts and is_verb(second)) or (not is_subject and verb_of(first, past) and may_be_noun(second)):
            raise UnclearError  # "Docker builds take", "use Redis sorted sets"
        if nouns := not (acts or owns) and list(takewhile(may_be_noun, after)):
            kind = " ".join(word for word in kind.split() if not nouns[0].startswith(word))
            if kind or is_inside:
                return f"{article.replace('an', 'a')} {kind}".strip()
            if not (article in ("the", "our") or is_subject) or (name[1:].islower() and name.isalpha()):
                raise UnclearError  # "the user_id column" is a particular one, but "a Zigbee packet" is not
            if nouns[1:] and verb_of(nouns[-1]):
                raise UnclearError  # "the ERP export reads"
            return "certain" if is_plural(nouns[0]) or is_plural(nouns[-1]) else "a particular"
        if name.lower() in self._told and not is_inside:
            return self._told[name.lower()] + owns
        kind = kind or next((kind for shape, kind in _KINDS.items() if re.fullmatch(shape, f"{said[-1]} {name}")), "")
        may_be_a_word = said[-1] in ("can", "will", "not", "to") or (said[-1] in PREPOSITIONS and has_common_word(name))
        if not kind or (may_be_a_word and re.fullmatch("[a-z]+", name) and said[-1] != "over"):
            raise UnclearError  # "easy to grep", "in eclipse"
        if kind == "option" and first and not is_small(first):
            raise UnclearError  # the name is only part of one side: "use FDI numbering"
        earlier = next((other for other, told in self._told.items() if told == f"that {kind}"), None)
        self._told |= {earlier: "the former", name.lower(): "the latter"} if earlier else {name.lower(): f"that {kind}"}
        return ("" if is_inside else "another " if earlier else "a particular ") + kind + owns
