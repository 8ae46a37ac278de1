"""Common practices, which lend their wording to rules. `terms.toml` explains the format of their files."""

import re
import tomllib
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from goodcall.protocol.audit_report import Layer
from goodcall.style.findings import LAYERS

_SHORTHANDS = {
    " ~~ ": r" (?:\S++ ){0,10}?",
    " ~ ": r" (?:(?!(?:not|dont|never|no|forget|hesitate) )[^\s,?]++ ){0,4}?",
    "*": r"\w*+",
}
_SHORTHAND = re.compile("|".join(map(re.escape, _SHORTHANDS)))
_TERM = re.compile(r"<([a-z]+)>")
_SHORTEST_PREFIX = 4
_ALSO = -1


class Practice(msgspec.Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    key: str
    layer: Layer
    rule: str
    discipline: str
    about: str
    cues: list[str]
    says: list[str]
    also: str = ""
    unless: str = ""
    unlike: list[str] = []
    against: list[str] = []
    opposite: str | None = None
    within: str | None = None
    dont: str | None = None
    timed: str | None = None
    routine: bool = False
    chore: bool = False

    @cached_property
    def subjects(self) -> list[list[str]]:
        return [group.split() for group in self.about.split("+")]

    @cached_property
    def cue_pattern(self) -> re.Pattern[str]:
        return _compile("|".join(self.cues))

    @cached_property
    def unless_pattern(self) -> re.Pattern[str]:
        return _compile(self.unless or "(?!)")


class Catalogue:
    """Loaded for one audit and then let go, since the idle daemon has no use for it."""

    def __init__(self) -> None:
        terms = _read("terms")
        self.practices = {
            key: msgspec.convert(_expanded(fields, terms) | {"key": key, "layer": layer}, Practice)
            for layer in LAYERS
            for key, fields in _read(layer).items()
        }
        self._by_stem: dict[str, set[tuple[str, int]]] = defaultdict(set)
        for practice in self.practices.values():
            for index, stems in [*enumerate(practice.subjects), (_ALSO, practice.also.split())]:
                for stem in stems:
                    self._by_stem[stem].add((practice.key, index))
        self._by_word: dict[str, set[tuple[str, int]]] = {}

    def mentioned_in(self, plain: str) -> dict[str, bool]:
        """The practices whose cues a text could match, and whether it names all their subjects."""
        named: set[tuple[str, int]] = set().union(*map(self._subjects_of, plain.split()))
        return {
            key: all((key, other) in named for other in range(len(self.practices[key].subjects)))
            for key, index in sorted(named)
            if index in (0, _ALSO)
        }

    def _subjects_of(self, word: str) -> set[tuple[str, int]]:
        if word not in self._by_word:
            stems = {word, word.removesuffix("s"), *(word[:end] for end in range(_SHORTEST_PREFIX, 16))}
            self._by_word[word] = set().union(*(self._by_stem.get(stem, ()) for stem in stems))
        return self._by_word[word]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf8"))


def _expanded(fields: dict[str, Any], terms: dict[str, str]) -> dict[str, Any]:
    def expand(pattern: str) -> str:
        return _TERM.sub(lambda term: f"(?:{terms[term[1]]})", pattern)

    return fields | {"cues": list(map(expand, fields["cues"])), "unless": expand(fields.get("unless", ""))}


def _compile(pattern: str) -> re.Pattern[str]:
    regex = _SHORTHAND.sub(lambda shorthand: _SHORTHANDS[shorthand[0]], pattern)
    return re.compile(rf"(?<!\S)(?:{regex})(?!\S)")
