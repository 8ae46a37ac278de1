"""Fits the weights that tell a request about how to work from one about the task."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from goodcall.models.encoder import Floats
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.remarks import remarks_in
from goodcall.style.mining.requests import opening_verb
from goodcall.style.mining.terms import grams_of, plain
from goodcall.style.mining.weights import Weights
from goodcall.style.mining.worker import vector_of
from training.fit import fit_logistic
from training.style.people import Line, Person
from training.vocabulary import shared_grams

_PRIOR, _BIAS_PRIOR = 2.0, 5.0
_MOST_WORDS = 40


class Sample(NamedTuple):
    text: str
    target: float
    weight: float
    person: str = ""  # empty for a made-up sample


def made_up_samples() -> list[Sample]:
    def lines(name: str) -> list[str]:
        return [line for line in Path(__file__).with_name(name).read_text("utf8").splitlines() if line[0] != "#"]

    work = [*(text for it in Catalogue().practices.values() for text in it.says), *lines("about_the_work.txt")]
    task = lines("about_the_task.txt")
    return [*(Sample(plain(text), 1, 0.8) for text in work), *(Sample(plain(text), 0, 3) for text in task)]


def samples_of(person: Person) -> Iterator[Sample]:
    """Every sentence and clause. Labels are of whole turns, so the parts nearest to a reference rule take its label."""
    parts: dict[Line, list[str]] = defaultdict(list)
    for remark in remarks_in(person.turns, lambda: False):
        texts = list(dict.fromkeys([remark.plain, *(clause.plain for clause in remark.clauses)]))
        line = person.line_of(remark.turn.file, remark.turn.line)
        parts[line] += [" ".join(text.split()[:_MOST_WORDS]) for text in texts if " " in text]
    bearing: dict[tuple[Line, str], float] = {}
    for rule, lines in person.references.items():
        cited = {line: parts[line] for line in sorted(lines) if parts[line]}
        bearing |= dict.fromkeys(_bearing_parts(rule, cited), 2 * min(1, (8 / len(lines)) ** 0.5))
    cited_lines = {line for lines in person.references.values() for line in lines}
    for line, texts in parts.items():
        for text in texts:
            if (line, text) in bearing:
                yield Sample(text, 1, bearing[line, text], person.name)
            elif line in person.layered - cited_lines:
                yield Sample(text, 0.7 if len(texts) <= 3 else 0.2, 1 / len(texts), person.name)
            else:
                yield Sample(text, 0, 0.1 if line in cited_lines else 1, person.name)


def fit_weights(samples: Sequence[Sample]) -> Weights:
    grams = _vocabulary(samples)
    columns = {gram: column for column, gram in enumerate(grams)}
    by_words = np.zeros((len(samples), len(grams)), np.float32)
    for row, sample in enumerate(samples):
        found = grams_of(sample.text)
        by_words[row, [columns[gram] for gram in found if gram in columns]] = len(found) ** -0.5
    *of_grams, grams_bias = _fit(by_words, samples)
    *vector, vector_bias = _fit(np.array([vector_of(sample.text) for sample in samples]), samples)
    requests = [*Catalogue().examples, *(sample.text for sample in samples if sample.target and not sample.person)]
    verbs = sorted({verb for verb in map(opening_verb, requests) if verb})
    return Weights(dict(zip(grams, of_grams, strict=True)), grams_bias, vector, vector_bias, verbs)


def _bearing_parts(rule: str, cited: dict[Line, list[str]]) -> Iterator[tuple[Line, str]]:
    def nearest(texts: Iterable[str], to: Floats) -> Floats:
        return max(map(vector_of, texts), key=lambda vector: float(vector @ to))

    centre = wording = vector_of(plain(rule))
    for _ in range(2 if cited else 0):
        centre = wording + np.mean([nearest(texts, centre) for texts in cited.values()], axis=0)
        centre /= np.linalg.norm(centre)
    for line, texts in cited.items():
        least = max(0.3, float(nearest(texts, centre) @ centre) - 0.08)
        yield from ((line, text) for text in texts if vector_of(text) @ centre >= least)


def _vocabulary(samples: Sequence[Sample]) -> list[str]:
    """What several people said, and what the made-up samples say: no name or rare phrase of the corpus."""
    users: dict[str, set[str]] = defaultdict(set)
    made_up = Counter(gram for sample in samples if not sample.person for gram in grams_of(sample.text))
    for sample in samples:
        for gram in grams_of(sample.text) if sample.person else ():
            users[f"gram:{gram}"].add(sample.person)
    shared = {name.removeprefix("gram:") for name in shared_grams(users)}
    return sorted(shared | {gram for gram, count in made_up.items() if count > gram.count(" ")})


def _fit(rows: Floats, samples: Sequence[Sample]) -> list[float]:
    """The weight of each column, and then the bias."""
    with_bias = np.c_[rows, np.ones(len(rows), np.float32)]
    priors = np.r_[np.full(rows.shape[1], _PRIOR), _BIAS_PRIOR]
    fitted = fit_logistic(with_bias, [it.target for it in samples], [it.weight for it in samples], priors)
    return [round(float(weight), 2) for weight in fitted]
