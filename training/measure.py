"""Chooses thresholds, and measures them on people who had no part in the model or in that choice."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from goodcall.judgment.moment import Assessment
from goodcall.judgment.screen.model import Model, Policy
from goodcall.models.encoder import Floats
from training.corpus import CONFIRMED, NONE, Example
from training.fit import Sample, fit_heads, fit_logistic

FOLDS = 6
_BLENDS = np.array([[1, 0.4, 0.5, 0], [1, 0.3, 0.1, 0]], np.float32)  # of the evidence, for the two scores


class Aims(NamedTuple):
    """The share of held-out people's confirmed moments that each threshold lets through.

    Precision falls slowly and unevenly with the score, so a threshold chosen by precision would jump from fold to fold.
    """

    capture: float
    review: float
    ask: float = 0.91


def train(samples: Sequence[Sample], aims: Aims) -> tuple[Model, list[tuple[Example, Assessment]]]:
    """The model fitted to everything, and a verdict on each corpus sample from a model that never saw its person.

    That model's thresholds come from an inner cross-validation over the other folds.
    """
    fold_of = _deal([example for example, _ in samples])
    folds = sorted(set(fold_of.values()))
    members = {fold: [s for s in samples if s[0].person and fold_of[s[0].person] == fold] for fold in folds}
    left_out = [frozenset(chosen) for size in range(3) for chosen in combinations(folds, size)]
    fitted = {out: fit_heads([s for s in samples if fold_of.get(s[0].person or "") not in out]) for out in left_out}

    def model_without(out: frozenset[int]) -> Model:
        evidence, grades = [], []
        for fold in sorted(set(folds) - out):
            inputs, heads = fitted[out | {fold}]
            evidence += [heads.evidence(*inputs.rows(reading)) for _, reading in members[fold]]
            grades += [example.grade for example, _ in members[fold]]
        return Model(*fitted[out], _fit_policy(np.array(evidence), np.array(grades), aims))

    verdicts = []
    for fold in folds:
        model = model_without(frozenset({fold}))
        verdicts += [(example, model.assess(reading)) for example, reading in members[fold]]
    return model_without(frozenset()), verdicts


def figures(verdicts: Sequence[tuple[Example, Assessment]]) -> dict[str, float]:
    def share(among: list[tuple[Example, Assessment]], count: int) -> float:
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
        "surfaced": len(surfaced),
        "surfaced_precision": share(surfaced, sum(example.grade != NONE for example, _ in surfaced)),
        "surfaced_recall": share(moments, sum(example.grade == CONFIRMED for example, _ in surfaced)),
        "asked": share(list(verdicts), sum(assessment.worth_asking for _, assessment in verdicts)),
        "asked_recall": share(moments, sum(assessment.worth_asking for _, assessment in moments)),
        "category_accuracy": share(right, sum(example.category == found.category for example, found in right)),
    }


def _deal(examples: Sequence[Example]) -> dict[str, int]:
    """A fold for each person: the most talkative first, each to the fold that is smallest so far."""
    sizes = [0] * FOLDS
    fold_of = {}
    for person, count in Counter(example.person for example in examples if example.person).most_common():
        fold_of[person] = sizes.index(min(sizes))
        sizes[fold_of[person]] += count
    return fold_of


def _fit_policy(evidence: Floats, grades: NDArray[np.int_], aims: Aims) -> Policy:
    confirmed, worthy = grades == CONFIRMED, grades != NONE
    blend = np.array([_calibrated(row, evidence, hits) for row, hits in zip(_BLENDS, (confirmed, worthy), strict=True)])
    first, second = Policy(blend, np.zeros(3, np.float32)).scores(evidence[confirmed]).T
    thresholds = [np.quantile(scores, 1 - aim) for scores, aim in zip((first, second, second), aims, strict=True)]
    return Policy(blend, np.array(thresholds, np.float32))


def _calibrated(blend: Floats, evidence: Floats, hits: NDArray[np.bool_]) -> Floats:
    """`blend`, scaled and shifted so that its score is the chance of a hit."""
    rows = np.column_stack([evidence @ blend, evidence[:, -1]])
    slope, shift = fit_logistic(rows, hits, np.ones(len(rows)), [5, 5])
    return np.array([*slope * blend[:-1], shift], np.float32)
