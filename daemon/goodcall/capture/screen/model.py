"""A trained model: its linear heads, its file, and the verdicts that follow from its scores."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from goodcall.capture.screen.reading import Floats, Reading
from goodcall.errors import GoodcallError
from goodcall.moments.judgment import CONFIRMED_CATEGORIES, Assessment

WEIGHTS = Path(__file__).parent / "weights"
_FORMAT = 3
_REFUSED_WORK = ("course-correction", "scope-discipline")


class Rows(NamedTuple):
    whole: Floats
    stretches: Floats  # a row for each
    reply: Floats  # all zero while there is none
    excess_length: float


@dataclass(frozen=True)
class Inputs:
    """Lays a reading out as the rows that the heads multiply."""

    names: NDArray[np.str_]
    centres: Floats  # of the encoder's activations: one row for outlines, one for stretches
    spreads: Floats
    signal_centres: Floats
    noise: Floats  # two rows of fixed normal draws, for `_crossed`
    reply_names: NDArray[np.str_]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {str(name): column for column, name in enumerate(self.names)}

    @cached_property
    def _reply_columns(self) -> dict[str, int]:
        return {str(name): column for column, name in enumerate(self.reply_names)}

    def rows(self, reading: Reading) -> Rows:
        outline = _unit((reading.outline - self.centres[0]) / self.spreads[0])
        stretches = _unit((reading.stretch_vectors - self.centres[1]) / self.spreads[1])
        named, gist = self._row(reading.named, len(self.names)), _unit(stretches.sum(axis=0))
        centred = named[: len(self.signal_centres)] - self.signal_centres
        crossed = self._crossed(np.concatenate([0.8 * _unit(outline + gist), 0.3 * centred]))
        whole = np.concatenate([named, outline, gist, crossed])
        signals = np.array([self._row(named, len(self.signal_centres)) for named in reading.stretch_named])
        reply = _laid_out(reading.reply_named, self._reply_columns, len(self.reply_names))
        return Rows(whole, np.hstack([signals, stretches]), reply, reading.excess_length)

    def _crossed(self, values: Floats) -> Floats:
        """Random features, with which a linear head can weigh combinations, such as an objection plus a reason.

        Random signs and a circular convolution stand in for a random matrix that would take tens of megabytes.
        """
        signs, kernel = self.noise
        spectrum = np.fft.rfft(values * np.sign(signs[: len(values)]), len(kernel)) * np.fft.rfft(kernel)
        return np.asarray((np.abs(np.fft.irfft(spectrum)) - 0.8) / len(kernel) ** 0.5, np.float32)

    def _row(self, named: dict[str, float], width: int) -> Floats:
        """Signals come first among the names, so a shorter row leaves out just the grams. The last column is 1."""
        row = _laid_out(named, self._columns, width + 1)
        row[-1] = 1
        return row


@dataclass(frozen=True)
class Heads:
    worthy: Floats  # is the turn a candidate or better?
    reasoned: Floats  # if it is, does it hold a concrete reason?
    stretch: Floats  # does this stretch, by itself, read like a moment?
    reply: Floats  # how much likelier is a moment, given how the agent answered?
    category: Floats  # a row for each confirmed category

    def evidence(self, rows: Rows) -> Floats:
        """The log-probabilities of the first two heads; a soft maximum of the third, and the log of its length;
        the reply's gain, which is never below zero, so that a reply can only raise a verdict; the excess length; and 1.
        """
        logs = -np.logaddexp(0, [-self.worthy @ rows.whole, -self.reasoned @ rows.whole])
        stretches = np.logaddexp.reduce(rows.stretches @ self.stretch), np.log(len(rows.stretches))
        return np.array([*logs, *stretches, max(0, self.reply @ rows.reply), rows.excess_length, 1], np.float32)


@dataclass(frozen=True)
class Scorer:
    """Turns evidence into two scores from 0 to 1, and those into a verdict."""

    blend: Floats  # one row for being a confirmed moment, one for being worth a look
    thresholds: Floats  # for a capture, on the first score; for review and for asking a model, on the second

    def scores(self, evidence: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-evidence @ self.blend.T)), np.float32)


@dataclass(frozen=True)
class Detector:
    inputs: Inputs
    heads: Heads
    policy: Scorer

    def assess(self, reading: Reading) -> Assessment:
        rows = self.inputs.rows(reading)
        confirmed, notable = map(float, self.policy.scores(self.heads.evidence(rows)))
        capture, review, ask = map(float, self.policy.thresholds)
        category = CONFIRMED_CATEGORIES[int((self.heads.category @ rows.whole).argmax())]
        if reading.frame:
            # "Don't" opens a cut in scope as well as a correction; the other frames name their category.
            category = category if (reading.frame, category) == _REFUSED_WORK else reading.frame
            confirmed = max(confirmed, capture)
        if reading.is_conceded_objection:  # it gives no reason to score, but it changed the agent's course
            notable = max(notable, review)
        if confirmed >= capture:
            return Assessment("capture", category, round(confirmed, 4), worth_asking=True)
        return Assessment(
            "review" if notable >= review else "none", category, round(confirmed, 4), notable >= min(ask, review)
        )

    def save(self, path: Path) -> None:
        parts = (self.inputs, self.heads, self.policy)
        arrays = {field.name: getattr(part, field.name) for part in parts for field in fields(part)}
        np.savez_compressed(path, format=_FORMAT, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] != _FORMAT:
                raise GoodcallError(f"{path} was written for another version of goodcall.")
            inputs, heads, policy = ([arrays[field.name] for field in fields(part)] for part in (Inputs, Heads, Scorer))
        return cls(Inputs(*inputs), Heads(*heads), Scorer(*policy))


def _laid_out(named: dict[str, float], columns: dict[str, int], width: int) -> Floats:
    row = np.zeros(width, np.float32)
    for name in named.keys() & columns.keys():
        row[columns[name]] = named[name]
    return row


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)
