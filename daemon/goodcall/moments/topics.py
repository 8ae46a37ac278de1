"""What a text is about, as a set of word stems."""

import re

from goodcall.privacy.vocabulary import word_list

_WORD = re.compile(r"[A-Z]?[a-z]{3,}(?![^\W\d_A-Z])|[^\W\d_]{3,}")  # takes camelCase and snake_case apart
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_LONGEST_READ = 2000
_STEM = 6
_CHATTER = frozenset(
    """
    actually add again also aren change changes code didn doesn don file files fix get good isn just know let lets like
    look make maybe need new now okay only please pls really right see shouldn still sure thing things think use using
    want way well won work yeah
    """.split()  # noqa: SIM905
)


def topic_of(text: str) -> set[str]:
    words, common = map(str.lower, _WORD.findall(text[:_LONGEST_READ])), word_list("function_words")
    return {_ENDING.sub("", word)[:_STEM] for word in words if word not in common and word not in _CHATTER}
