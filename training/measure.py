"""Chooses thresholds, and measures them on people who had no part in the model or in that choice."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, compress
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goodcall.capture.screen.model import Detector, Scorer
from goodcall.models.encoder import Floats
from goodcall.moments.judgment import Assessment
from training.corpus import CONFIRMED, NONE, Example
from training.fit import Fitter, Sample, fit_logistic

FOLDS = 6
SPLITS = 3

# Of the turn's own evidence, for the two scores. Cue phrases pile up in a long turn, which the lexical model discounts.
_BLENDS = np.array([[1, 0.4, 0.5, 0], [1, 0.3, 0.1, 0]], np.float32)
_LEXICAL_BLENDS = np.array([[1, 0.4, 0.25, -0.2], _BLENDS[1]], np.float32)


class Aims(NamedTuple):
    """The share of held-out people's confirmed moments that each of the first two thresholds lets through.

    Precision falls slowly and unevenly with the score, so a threshold chosen by precision would jump from fold to fold.
    """

    capture: float
    review: float
    ask: float = 0.40  # the share of all scored turns that go to a language model


Verdicts = list[tuple[Example, Assessment]]


class Split:
    """One way to deal the people into folds, with heads fitted without each fold and without each pair of folds."""

    def __init__(self, fitter: Fitter, seed: int) -> None:
        self._fitter = fitter
        fold_of = _deal([example for example, _ in fitter.samples], seed)
        self._folds = sorted(set(fold_of.values()))
        self._fold = np.array([fold_of.get(example.person or "", -1) for example, _ in fitter.samples])
        left_out = [chosen for size in (1, 2) for chosen in combinations(self._folds, size)]
        self._heads = {frozenset(out): fitter.heads(~np.isin(self._fold, out)) for out in left_out}

    def evidence(self, *without: int) -> list[tuple[Floats, int]]:
        """Evidence and grade for each sample of the other folds, from heads that saw neither its fold nor those."""
        return [
            (self._heads[frozenset({fold, *without})].evidence(rows), example.grade)
            for fold, rows, (example, _) in zip(self._fold, self._fitter.rows, self._fitter.samples, strict=True)
            if fold >= 0 and fold not in without
        ]

    def verdicts(self, aims: Aims) -> Verdicts:
        """A verdict on each corpus sample, from heads and thresholds that never saw its person's labels."""
        found = []
        for fold in self._folds:
            policy = _fit_policy(self._fitter, self.evidence(fold), aims)
            model = Detector(self._fitter.inputs, self._heads[frozenset({fold})], policy)
            members = compress(self._fitter.samples, self._fold == fold)
            found += [(example, model.assess(reading)) for example, reading in members]
        return found


def train(samples: Sequence[Sample], aims: Aims, splits: int = SPLITS) -> tuple[Detector, list[Verdicts]]:
    """The model fitted to everything, and the held-out verdicts of each split."""
    fitter = Fitter(samples)
    dealt = [Split(fitter, seed) for seed in range(splits)]
    policy = _fit_policy(fitter, [pair for split in dealt for pair in split.evidence()], aims)
    model = Detector(fitter.inputs, fitter.heads(np.ones(len(samples), bool)), policy)
    return model, [split.verdicts(aims) for split in dealt]


def mean_figures(splits: Sequence[Verdicts]) -> dict[str, float]:
    each = [figures(verdicts) for verdicts in splits]
    return {name: round(fmean(found[name] for found in each), 3) for name in each[0]}


def figures(verdicts: Verdicts) -> dict[str, float]:
    def share(among: Verdicts, count: int) -> float:
        return round(count / len(among), 3) if among else 0.0

    moments = [pair for pair in verdicts if pair[0].grade == CONFIRMED]
    captured = [pair for pair in verdicts if pair[1].verdict == "capture"]
    surfaced = [pair for pair in verdicts if pair[1].verdict in ("capture", "review")]
    right = [pair for pair in captured if pair[0].grade == CONFIRMED]
    return {
        "turns": len(verdicts),
        "moments": len(moments),
        "captured": len(captured),
        "capture_precision": share(captured, len(right)),
        "capture_junk": share(captured, sum(example.grade == NONE for example, _ in captured)),
        "capture_recall": share(moments, len(right)),
        "average_precision": _average_precision(verdicts),
        "surfaced": len(surfaced),
        "surfaced_precision": share(surfaced, sum(example.grade != NONE for example, _ in surfaced)),
        "surfaced_recall": share(moments, sum(example.grade == CONFIRMED for example, _ in surfaced)),
        "asked": share(verdicts, sum(assessment.worth_asking for _, assessment in verdicts)),
        "asked_recall": share(moments, sum(assessment.worth_asking for _, assessment in moments)),
        "category_accuracy": share(right, sum(example.category == found.category for example, found in right)),
    }


def _average_precision(verdicts: Verdicts) -> float:
    """The precision of capturing everything down to a confirmed moment's score, averaged over those moments."""
    ranked = sorted(verdicts, key=lambda pair: -pair[1].score)
    ranks = [rank for rank, (example, _) in enumerate(ranked, 1) if example.grade == CONFIRMED]
    return round(fmean(hits / rank for hits, rank in enumerate(ranks, 1)), 3) if ranks else 0.0


def _deal(examples: Sequence[Example], seed: int) -> dict[str, int]:
    """A fold for each person: in a random order, each to the fold that is smallest so far."""
    sizes = [0] * FOLDS
    fold_of = {}
    counts = sorted(Counter(example.person for example in examples if example.person).items())
    for person, count in Random(seed).sample(counts, len(counts)):
        fold_of[person] = sizes.index(min(sizes))
        sizes[fold_of[person]] += count
    return fold_of


def _fit_policy(fitter: Fitter, graded: Sequence[tuple[Floats, int]], aims: Aims) -> Scorer:
    evidence, grades = map(np.array, zip(*graded, strict=True))
    confirmed, worthy = grades == CONFIRMED, grades != NONE
    blends = _BLENDS if fitter.inputs.centres.size else _LEXICAL_BLENDS
    blend = np.array([_calibrated(row, evidence, hits) for row, hits in zip(blends, (confirmed, worthy), strict=True)])
    first, second = Scorer(blend, np.zeros(3, np.float32)).scores(evidence).T
    among = (first[confirmed], second[confirmed], second)
    thresholds = [np.quantile(scores, 1 - aim) for scores, aim in zip(among, aims, strict=True)]
    return Scorer(blend, np.array(thresholds, np.float32))


def _calibrated(blend: Floats, evidence: Floats, hits: NDArray[np.bool_]) -> Floats:
    """`blend`, scaled and joined by a gain for the reply and a discount for length, to give the chance of a hit."""
    rows = np.column_stack([evidence[:, : len(blend)] @ blend, evidence[:, len(blend) :]])
    spreads = np.full(4, 5.0)
    # Long turns hold what pastes were missed, so length never counts in a turn's favour; nor may a reply count against.
    while (wrong := (weights := fit_logistic(rows, hits, np.ones(len(rows)), spreads)) * [0, 1, -1, 0] < 0).any():
        spreads[wrong] = 0
    return np.array([*weights[0] * blend, *weights[1:]], np.float32)
