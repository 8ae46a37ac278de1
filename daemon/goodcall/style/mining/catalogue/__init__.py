"""Common practices, which lend their wording to rules. `practices.toml` explains their fields."""

import tomllib
from pathlib import Path

import msgspec

from goodcall.protocol.audit_report import Layer
from goodcall.style.mining.terms import plain

_SHORTEST_PREFIX, _LONGEST_PREFIX = 4, 16


class Practice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    key: str
    layer: Layer
    rule: str
    about: str
    says: list[str]
    unlike: list[str] = []
    against: list[str] = []
    dont: str | None = None

    def is_named_in(self, words: str) -> bool:
        """Whether a plain text names each of its subjects."""
        said = words.split()
        starts = {word[:end] for word in said for end in range(_SHORTEST_PREFIX, _LONGEST_PREFIX)}
        starts |= {*said, *(word.removesuffix("s") for word in said)}
        return all(not starts.isdisjoint(subject.split()) for subject in self.about.split("+"))


class Catalogue:
    """Loaded for one audit and then let go, since the idle daemon has no use for it."""

    def __init__(self) -> None:
        tables = tomllib.loads(_read("practices.toml"))
        self.practices = {key: msgspec.convert(fields | {"key": key}, Practice) for key, fields in tables.items()}
        self.errands = [plain(line) for line in _read("errands.txt").splitlines() if not line.startswith("#")]

    @property
    def examples(self) -> list[str]:
        """Every wording of every practice, in plain form."""
        return [plain(text) for it in self.practices.values() for text in (it.rule, *it.says)]


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf8")
