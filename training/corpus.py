"""Labelled examples: a corpus's turns as the daemon would see them, and the made-up ones in examples/."""

import json
import re
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from goodcall.capture.screen.passage import Passage, passage_of
from goodcall.errors import UsageError
from goodcall.privacy.redaction import redact_turn
from goodcall.transcripts.read import read_turns
from training.labels import Label, Labels

GRADES = ("none", "candidate", "confirmed")
NONE, CANDIDATE, CONFIRMED = range(3)
_MADE_UP = Path(__file__).parent / "examples"


@dataclass(frozen=True)
class Example:
    passage: Passage
    grade: int
    category: str = "other"
    reason: str = ""  # the words that give a confirmed moment's reason
    person: str | None = None  # None for a made-up example
    second_grade: int | None = None  # a second model's opinion, 0 to 9: a training target, never part of a figure


def read_corpus(folder: Path) -> list[Example]:
    """Each distinct turn once. A labelled turn that the reader misses has no words, so it counts against recall."""
    labels = Labels(folder)
    with homes_of(folder) as homes:
        return _join(labels, homes)


@contextmanager
def homes_of(corpus: Path) -> Iterator[Path]:
    """The folder of the people's home folders, unpacked for the while if need be."""
    if (corpus / "homes").is_dir():
        yield (corpus / "homes").resolve()
        return
    if not hasattr(tarfile, "data_filter"):
        raise UsageError(f"Python before 3.11.4 cannot unpack safely. Unpack transcripts.tar.xz into {corpus}/homes.")
    with tempfile.TemporaryDirectory() as homes:
        with tarfile.open(corpus / "transcripts.tar.xz") as archive:
            archive.extractall(homes, filter="data")
        yield Path(homes).resolve()


def read_made_up() -> Iterator[Example]:
    for grade, name in enumerate(GRADES):
        category = "other"
        for line in (_MADE_UP / f"{name}.txt").read_text("utf8").splitlines():
            if line.startswith("["):
                category = line.strip("[]")
            elif line and not line.startswith("#"):
                text = line.replace("\\n", "\n")
                reason = text.partition("«")[2].partition("»")[0]
                yield Example(Passage(re.sub("[«»]", "", text)), grade, category, reason)


def _join(labels: Labels, homes: Path) -> list[Example]:
    found: dict[tuple[str, str], Example] = {}
    for home in sorted(homes.iterdir()):
        for turn in read_turns(map(str, home.iterdir()), lambda damage: None):
            label = labels.of(turn, home.name, home)
            found.setdefault((home.name, label["key"]), _example(passage_of(redact_turn(turn)), label, home.name))
    for (person, key), label in labels.by_key.items():
        found.setdefault((person, key), _example(Passage(""), label, person))
    return list(found.values())


def _example(passage: Passage, label: Label, person: str) -> Example:
    grade = max(GRADES.index(judgment) for judgment in label["judgment"])
    second = _second_grades().get(person, {}).get(label["key"])
    return Example(passage, grade, label.get("category") or "other", label.get("reason") or "", person, second)


@cache
def _second_grades() -> dict[str, dict[str, int]]:
    return dict(json.loads((Path(__file__).parent / "second_grades.json").read_bytes()))
