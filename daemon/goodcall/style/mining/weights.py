"""The fitted weights that tell a request about how to work from one about the task. `training.style` writes them."""

from pathlib import Path

import msgspec

from goodcall.style.mining.terms import grams_of

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Weights(msgspec.Struct, frozen=True):
    """Two logistic regressions: one over a text's words, and one over its vector from the encoder."""

    grams: dict[str, float]
    grams_bias: float
    vector: list[float]
    vector_bias: float
    verbs: list[str]  # those that open a made-up request

    def by_words(self, words: str) -> float:
        """The log odds that a plain text is about how to work."""
        grams = grams_of(words)
        return float(self.grams_bias + sum(self.grams.get(gram, 0) for gram in sorted(grams)) / len(grams) ** 0.5)


def load_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)
