"""The named numbers that describe a passage's wording and setting."""

import math
import re
from itertools import pairwise

from goodcall.judgment.screen.cues import CUES
from goodcall.judgment.screen.passage import Passage

_CODE = re.compile(r"`[^`\n]{1,200}+`|(?<!\S)(?=\S{0,200}?(?:\w[/_\\]\w|\w\.[a-z]{2,4}\b|[a-z][A-Z]|@\w))\S++")
_TOKEN = re.compile(r"[a-z]++(?:'[a-z]++)?|\d++|[?,.!:(]")
_SENTENCE_END = re.compile(r"(?<=[.?!])\s++|\n++")


def plain(text: str) -> str:
    """Lower case, with one word standing for every path, link and identifier."""
    return _CODE.sub("something", text).lower()


def sentences(text: str) -> list[str]:
    return [sentence for sentence in map(str.strip, _SENTENCE_END.split(text)) if sentence]


def tokens(text: str) -> list[str]:
    return ["0" if token.isdigit() else token for token in _TOKEN.findall(text)]


def grams(passage: Passage) -> set[str]:
    found: set[str] = set()
    for sentence in sentences(plain(passage.words)):
        words = tokens(sentence)
        found.update(words, map(" ".join, pairwise(["^", *words])))
    return found


def signals(passage: Passage) -> dict[str, float]:
    text = plain(passage.words)
    words = tokens(text)
    found = {f"cue:{name}": math.log1p(min(3, len(cue.findall(text)))) for name, cue in CUES.items()}
    size = math.log1p(len(words))
    found |= {f"length:{knee}": min(size, math.log(knee)) - math.log(knee) for knee in (12, 25, 50, 100, 300)}
    found[f"via:{passage.via}"] = 1.0
    found["paste"] = float(passage.has_paste)
    return found
