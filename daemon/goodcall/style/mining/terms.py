"""The plain form of a text, and the words that carry its meaning, whatever their ending or spelling."""

import re
from collections import Counter
from collections.abc import Iterable

_URL = re.compile(r"https?://\S++")
_WELL_KNOWN_FILE = re.compile(r"readme|changelog|claude\.md|agents\.md|\bdocs?/|todo|\bplans?\b|\.env|gitignore|\badr")
_PATH = re.compile(r"(?<!\S)(?:[@~]|\.{0,2}/)\S++|(?<!\S)[\w.-]++/[\w.-]*+[/.]\S*+")
_TOKEN = re.compile(r"[^\W_]++|[,?]")
_SPELLINGS = {"u": "you", "ur": "your", "pls": "please", "plz": "please", "w": "with", "up2date": "up to date"}
_PREFIX = 6
_SHORTEST_MENDED, _SHORTEST_IF_REPEATED = 5, 8  # a short word may be a real one: "cause", "clause"
_COMMONEST = (
    "a an the and or but so to of in on at for with from by as is are be been it its this that these those i you "
    "we me my our your they them do does did dont not no never always ever please should must can could would will "
    "just also too again make sure ensure remember keep use using used now then when if ok okay yes all any every "
    "instead rather than stop avoid want like need prefer told going forward have has file link there here lets , ?"
)
_FILLER = frozenset(_COMMONEST.split())


def plain(text: str) -> str:
    """Lower-case words, with no apostrophes, and with "link" and "file" for links and paths."""
    text = _PATH.sub(_file_name, _URL.sub("link", text.lower())).replace("'", "").replace("’", "")
    return " ".join(_SPELLINGS.get(token, token) for token in _TOKEN.findall(text))


def terms_of(words: str) -> frozenset[str]:
    """The stems of all but the commonest words. Keys of saved rules are hashes of these."""
    return frozenset(_stem(word) for word in words.split() if word not in _FILLER)


def roots_of(words: str) -> frozenset[str]:
    """The terms cut short, so that "document" and "documentation" are one."""
    return frozenset(term[:_PREFIX] for term in terms_of(words))


def grams_of(words: str) -> set[str]:
    """The starts of all words, singly and in pairs. `^` stands before the first."""
    starts = [word[:_PREFIX] for word in words.split()]
    return {*starts, *map(" ".join, zip(["^", *starts], starts, strict=False))}


class Spelling:
    """Mends a word that is a commoner one with a letter left out, or two letters swapped."""

    def __init__(self, texts: Iterable[str], known_words: set[str]) -> None:
        counts = Counter(word for text in texts for word in text.split())
        right = {*known_words, *(word for word, count in counts.items() if count > 1)}
        self._mended = {
            slip: word
            for word in sorted(right, key=lambda word: (counts[word], word))
            for slip in _slips(word)
            if slip in counts and slip not in known_words
            if len(slip) >= (_SHORTEST_MENDED if counts[slip] == 1 else _SHORTEST_IF_REPEATED)
            if word in known_words or counts[word] > counts[slip]
        }

    def mend(self, words: str) -> str:
        return " ".join(self._mended.get(word, word) for word in words.split())


def _slips(word: str) -> Iterable[str]:
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)


def _file_name(path: re.Match[str]) -> str:
    known = _WELL_KNOWN_FILE.search(path[0])
    name = known[0] if known else "file" if "/" in path[0] or "." in path[0] else path[0]
    return name + "?" * path[0].endswith("?")
