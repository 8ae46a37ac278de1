"""The parser's arithmetic: a small two-way LSTM that picks a tag, a head and a relation for each word."""

import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from goodcall.moments.syntax.tree import ROOT, Arc

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("weights.npz")
LAYERS = 3
ENDINGS = 512
UNKNOWN, START = 0, 1  # the first two rows of the vocabulary


def inputs(words: Sequence[str], rows: Mapping[str, int]) -> tuple[list[int], list[int]]:
    """Each word's row, and a hash of its ending, which tells the class of an unknown word. The root comes first."""
    endings = [zlib.crc32(word[-3:].encode(errors="replace")) % ENDINGS for word in words]
    return [START, *(rows.get(word, UNKNOWN) for word in words)], [0, *endings]


class Network:
    def __init__(self, weights: Mapping[str, Floats], words: Sequence[str], tags: Sequence[str], labels: Sequence[str]):
        self._weights, self._tags, self._labels = weights, tags, labels
        self._rows = {word: row for row, word in enumerate(words)}

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        """Matrices are stored in eight bits, with a scale for each row."""
        with np.load(path, allow_pickle=False) as stored:
            names = [name.removesuffix(":scale") for name in stored if name.endswith(":scale")]
            weights = {name: stored[name] * stored[f"{name}:scale"] for name in names}
            return cls(weights, *(stored[name].tolist() for name in ("vocabulary", "tags", "labels")))

    def parse(self, words: Sequence[str]) -> list[Arc]:
        rows, endings = inputs(words, self._rows)
        states = np.hstack([self._weights["words.weight"][rows], self._weights["endings.weight"][endings]])
        for layer in range(LAYERS):
            backward = self._lstm(states[::-1], f"l{layer}_reverse")[::-1]
            states = np.hstack([self._lstm(states, f"l{layer}"), backward])
        dependents, governors = (np.maximum(self._linear(states, name), 0) for name in ("dependent", "governor"))
        scores = self._linear(dependents, "arc") @ governors.T
        np.fill_diagonal(scores, -np.inf)
        chances = _softmax(scores)[1:]
        heads = chances.argmax(axis=1)
        paired = np.maximum(self._linear(np.hstack([states[1:], states[heads]]), "pair"), 0)
        tags, labels = _softmax(self._linear(states[1:], "tag")), _softmax(self._linear(paired, "label"))
        sureness = chances.max(axis=1) * labels.max(axis=1)
        arcs = [
            Arc(self._tags[tag], int(head) - 1, self._labels[label], round(float(sure), 3))
            for tag, head, label, sure in zip(tags.argmax(axis=1), heads, labels.argmax(axis=1), sureness, strict=True)
        ]
        return _without_cycles(arcs)

    def _linear(self, values: Floats, name: str) -> Floats:
        return np.asarray(values @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"], np.float32)

    def _lstm(self, values: Floats, part: str) -> Floats:
        first, again, bias, more = (
            self._weights[f"lstm.{name}_{part}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = np.zeros(again.shape[1], np.float32)
        states = []
        for driven in values @ first.T + bias + more:
            gates = (driven + again @ state).reshape(4, -1)
            let_in, kept, _, let_out = (np.tanh(gates / 2) + 1) / 2
            cell = kept * cell + let_in * np.tanh(gates[2])
            state = let_out * np.tanh(cell)
            states.append(state)
        return np.array(states)


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)


def _without_cycles(arcs: list[Arc]) -> list[Arc]:
    """Heads are picked one by one, so some may form a ring. Its least sure word goes to the root, not sure at all."""
    for at in range(len(arcs)):
        path = []
        while at != ROOT and at not in path:
            path.append(at)
            at = arcs[at].head
        if at != ROOT:
            weakest = min(path[path.index(at) :], key=lambda word: arcs[word].sureness)
            arcs[weakest] = Arc(arcs[weakest].tag, ROOT, "ROOT", 0.0)
    return arcs
