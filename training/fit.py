"""Fits the linear heads to a set of examples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import solve_triangular  # type: ignore[import-untyped,unused-ignore]
from scipy.optimize import minimize  # type: ignore[import-untyped,unused-ignore]

from goodcall.capture.screen.model import Heads, Inputs
from goodcall.capture.screen.reading import Reading
from goodcall.models.encoder import Floats
from goodcall.moments.judgment import CONFIRMED_CATEGORIES
from training.corpus import CANDIDATE, CONFIRMED, Example
from training.vocabulary import shared_grams

Sample = tuple[Example, Reading]

# What a second grade of 0 to 9 says about being a candidate or better, and about being confirmed.
_WORTHY = (0.03, 0.2, 0.55, 0.8, 0.92, 1, 1, 1, 1, 1)
_CONFIRMED = (0, 0, 0.04, 0.13, 0.35, 0.65, 0.88, 1, 1, 1)
_MADE_UP_WEIGHT = 0.25  # except for the category, where made-up turns count in full

# The prior spread of a weight, by the kind of input. Smaller means more firmly held to zero.
_NAMED, _VECTOR, _CROSSED, _STRETCH_VECTOR, _PERSON, _BIAS = 0.35, 1.9, 4.0, 1.6, 0.8, 5.0
_CROSSED_WIDTH = 8192


class Fitter:
    """Lays the samples out once, which takes no label, and then fits heads to any choice of them."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = samples
        self.inputs = _fit_inputs(samples)
        self.rows = [self.inputs.rows(reading) for _, reading in samples]
        width, names = self.inputs.centres.shape[1], len(self.inputs.names)
        priors = np.r_[np.full(names, _NAMED), _BIAS, np.full(2 * width, _VECTOR), np.full(_CROSSED_WIDTH, _CROSSED)]
        people = np.array([example.person or "" for example, _ in samples])
        self._turns = _Turns(np.array([rows.whole for rows in self.rows]), priors, people)
        self._stretches = np.vstack([rows.stretches for rows in self.rows])
        self._replies = np.array([[*rows.reply, 1] for rows in self.rows], np.float32)
        signals = len(self.inputs.signal_centres)
        self._stretch_priors = np.r_[np.full(signals, _NAMED), _BIAS, np.full(width, _STRETCH_VECTOR)]

    def heads(self, chosen: NDArray[np.bool_]) -> Heads:
        examples = [example for example, _ in self.samples]
        weights = chosen * [1 if example.person else _MADE_UP_WEIGHT for example in examples]
        worthy, confirmed = np.array([_targets(example) for example in examples]).T
        categories = np.array([example.category for example in examples])
        categorised = chosen & np.isin(categories, CONFIRMED_CATEGORIES)
        stretch = fit_logistic(
            self._stretches,
            np.concatenate([_stretch_targets(*sample) for sample in self.samples]),
            np.repeat(weights, [len(rows.stretches) for rows in self.rows]),
            self._stretch_priors,
        )
        has_reply = chosen * [bool(example.passage.reply) for example in examples]
        priors = np.r_[np.full(len(self.inputs.reply_names), _NAMED), _BIAS]
        reply = fit_logistic(self._replies, (worthy + confirmed) / 2, has_reply, priors)
        return Heads(
            self._turns.fit(worthy, weights),
            self._turns.fit(confirmed / np.maximum(worthy, 0.1), weights * worthy * (worthy > 0.1)),
            stretch,
            reply[:-1],  # without its bias, so that no reply is no gain
            np.array([self._turns.fit(categories == each, categorised) for each in CONFIRMED_CATEGORIES]),
        )


class _Turns:
    """Rows far wider than they are many. A square matrix with the same inner products gives the same fit, sooner."""

    def __init__(self, rows: Floats, priors: ArrayLike, people: NDArray[np.str_]) -> None:
        self._priors = np.asarray(priors, np.float32)
        self._rows = rows * self._priors
        # A term for each person soaks up how often they reason at all, which says nothing about a stranger's turn.
        products = self._rows @ self._rows.T + _PERSON**2 * (people[:, None] == people)
        self._square = np.linalg.cholesky(products + 0.01 * np.eye(len(rows))).astype(np.float32)

    def fit(self, targets: NDArray[Any], weights: NDArray[Any]) -> Floats:
        used = weights > 0
        found = fit_logistic(self._square[used], targets[used], weights[used], 1)
        shares = solve_triangular(self._square.T, found, check_finite=False)
        return np.asarray(shares @ self._rows * self._priors, np.float32)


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
    users = _users((example.person, reading.named) for example, reading in samples)
    reply_users = _users((example.person, reading.reply_named) for example, reading in samples)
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
        np.array(["concedes", *shared_grams(reply_users)]),
    )


def _users(uses: Iterable[tuple[str | None, Iterable[str]]]) -> dict[str, set[str]]:
    """The people in whose turns each name occurs."""
    users: dict[str, set[str]] = defaultdict(set)
    for person, names in uses:
        for name in names:
            users[name].update([person] if person else [])
    return users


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
