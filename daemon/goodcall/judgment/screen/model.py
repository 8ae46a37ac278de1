"""A trained model, its file, and the verdicts that follow from its scores."""

from pathlib import Path

import msgspec
import numpy as np

from goodcall.judgment.moment import CONFIRMED_CATEGORIES, Assessment
from goodcall.judgment.screen.features import grams, signals
from goodcall.judgment.screen.passage import Passage
from goodcall.models.encoder import Floats

WEIGHTS = Path(__file__).parent / "weights"


class Model(msgspec.Struct):
    bias: list[float]
    named: dict[str, list[float]]
    dense: list[list[float]]
    capture: float
    review: float
    ask: float

    def assess(self, passage: Passage, vector: Floats | None) -> Assessment:
        found = grams(passage)
        values = signals(passage) | dict.fromkeys(found, 1 / (len(found) + 10) ** 0.5)
        total = np.array(self.bias)
        for name in sorted(values.keys() & self.named.keys()):
            total += values[name] * np.array(self.named[name])
        if vector is not None:
            total += np.array(self.dense) @ vector
        score = float(1 / (1 + np.exp(-total[0])))
        category = CONFIRMED_CATEGORIES[int(total[1:].argmax())]
        if score >= self.capture:
            return Assessment("capture", category, score, True)
        return Assessment("review" if score >= self.review else "none", category, score, score >= self.ask)
