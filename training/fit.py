"""Fits the linear heads to a set of examples."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize  # type: ignore[import-untyped,unused-ignore]

from goodcall.judgment.moment import CONFIRMED_CATEGORIES
from goodcall.judgment.screen.model import Heads, Inputs
from goodcall.judgment.screen.reading import Reading
from goodcall.models.encoder import Floats
from training.corpus import CANDIDATE, CONFIRMED, Example
from training.vocabulary import shared_grams

Sample = tuple[Example, Reading]

# What a second grade of 0 to 9 says about being a candidate or better, and about being confirmed.
_WORTHY = (0.03, 0.2, 0.55, 0.8, 0.92, 1, 1, 1, 1, 1)
_CONFIRMED = (0, 0, 0.04, 0.13, 0.35, 0.65, 0.88, 1, 1, 1)
_MADE_UP_WEIGHT = 0.25

# The prior spread of a weight, by the kind of input. Smaller means more firmly held to zero.
_NAMED, _VECTOR, _CROSSED, _STRETCH_VECTOR, _PERSON, _BIAS = 0.35, 1.9, 4.0, 1.6, 0.8, 5.0
_CROSSED_WIDTH = 8192


def fit_heads(samples: Sequence[Sample]) -> tuple[Inputs, Heads]:
    inputs = _fit_inputs(samples)
    examples = [example for example, _ in samples]
    laid_out = [inputs.rows(reading) for _, reading in samples]
    whole = np.array([row for row, _ in laid_out])
    width = inputs.centres.shape[1]
    priors = np.r_[
        np.full(len(inputs.names), _NAMED), _BIAS, np.full(2 * width, _VECTOR), np.full(_CROSSED_WIDTH, _CROSSED)
    ]
    weights = np.array([1.0 if example.person else _MADE_UP_WEIGHT for example in examples])
    worthy, confirmed = np.array([_targets(example) for example in examples]).T

    # A column for each person soaks up how often they reason at all, which says nothing about a stranger's turn.
    people = np.array([example.person or "" for example in examples])
    by_person = np.hstack([whole, people[:, None] == np.unique(people)])
    person_priors = np.r_[priors, np.full(by_person.shape[1] - len(priors), _PERSON)]
    likely = worthy > 0.1
    first = fit_logistic(by_person, worthy, weights, person_priors)
    second = fit_logistic(
        by_person[likely], confirmed[likely] / worthy[likely], (weights * worthy)[likely], person_priors
    )

    stretches = np.vstack([rows for _, rows in laid_out])
    stretch = fit_logistic(
        stretches,
        np.concatenate([_stretch_targets(*sample) for sample in samples]),
        np.repeat(weights, [len(rows) for _, rows in laid_out]),
        np.r_[np.full(stretches.shape[1] - width - 1, _NAMED), _BIAS, np.full(width, _STRETCH_VECTOR)],
    )
    return inputs, Heads(first[: len(priors)], second[: len(priors)], stretch, _fit_categories(whole, examples, priors))


def fit_logistic(rows: Floats, targets: ArrayLike, weights: ArrayLike, priors: ArrayLike) -> Floats:
    """Logistic regression on targets between 0 and 1, with a normal prior on each coefficient."""
    spread, wanted, weight = (np.asarray(each, np.float64) for each in (priors, targets, weights))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        logits = (rows @ (scaled * spread).astype(np.float32)).astype(np.float64)
        value = weight @ (np.logaddexp(0, logits) - wanted * logits) + scaled @ scaled / 2
        return float(value), (weight * (np.exp(-np.logaddexp(0, -logits)) - wanted)).astype(
            np.float32
        ) @ rows * spread + scaled

    best = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return np.asarray(best.x * spread, np.float32)


def _fit_inputs(samples: Sequence[Sample]) -> Inputs:
    users: dict[str, set[str]] = defaultdict(set)
    for example, reading in samples:
        for name in reading.named:
            users[name].update([example.person] if example.person else [])
    signals = sorted(name for name in users if not name.startswith("gram:"))
    kinds = [
        np.array([reading.outline for _, reading in samples]),
        np.vstack([reading.stretch_vectors for _, reading in samples]),
    ]
    return Inputs(
        np.array(signals + shared_grams(users)),
        np.array([vectors.mean(axis=0) for vectors in kinds]),
        np.array([vectors.std(axis=0) + 0.01 for vectors in kinds]),
        np.array([[reading.named.get(name, 0) for name in signals] for _, reading in samples], np.float32).mean(axis=0),
        np.random.default_rng(0).standard_normal((2, _CROSSED_WIDTH), np.float32),
    )


def _fit_categories(whole: Floats, examples: Sequence[Example], priors: ArrayLike) -> Floats:
    known = [row for row, example in enumerate(examples) if example.category in CONFIRMED_CATEGORIES]
    rows, categories = whole[known], np.array([examples[row].category for row in known])
    return np.array(
        [fit_logistic(rows, categories == each, np.ones(len(rows)), priors) for each in CONFIRMED_CATEGORIES]
    )


def _targets(example: Example) -> tuple[float, float]:
    worthy, confirmed = float(example.grade >= CANDIDATE), float(example.grade == CONFIRMED)
    if example.second_grade is None:
        return worthy, confirmed
    return (worthy + _WORTHY[example.second_grade]) / 2, (confirmed + _CONFIRMED[example.second_grade]) / 2


def _stretch_targets(example: Example, reading: Reading) -> list[float]:
    """The stretch that holds the reason gets its turn's full credit, and the others a share."""
    credit = sum(_targets(example)) / 2
    if len(reading.stretch_texts) == 1:
        return [credit]
    if example.grade != CONFIRMED:
        return [0.7 * credit] * len(reading.stretch_texts)
    reason = set(pairwise(example.reason.split()))
    return [credit if len(reason & set(pairwise(text.split()))) > 1 else 0.35 for text in reading.stretch_texts]
