"""Trains the shipped parser to agree with the teacher's trees."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import spacy
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, relu

from goodcall.moments.syntax import ROOT
from goodcall.moments.syntax.network import ENDINGS, LAYERS, UNKNOWN, inputs
from goodcall.privacy.vocabulary import is_everyday, is_generic, is_well_known_name
from training.parser.teacher import Tree, half_precision

_WORD_WIDTH, _ENDING_WIDTH, _STATE_WIDTH, _ARC_WIDTH = 96, 32, 160, 160
_BATCH_WORDS = 1000
_IGNORED = -100
_MARKS = ("<name>", "<number>", "n't", "'s", *".,?!:;-()")


class Student(nn.Module):  # type: ignore[misc]
    """`Network` repeats this arithmetic in numpy, and finds the weights by these names."""

    def __init__(self, trees: Sequence[Tree], vectors: str) -> None:
        super().__init__()
        self.vocabulary = ["<unknown>", "<start>", *_MARKS, *_generic_words(trees)]
        self.rows = {word: row for row, word in enumerate(self.vocabulary)}
        self.tags = sorted({tag for tree in trees for tag in tree.tags})
        self.labels = sorted({label for tree in trees for label in tree.labels})
        self.words = nn.Embedding.from_pretrained(_first_vectors(self.vocabulary, vectors), freeze=False)
        self.endings = nn.Embedding(ENDINGS, _ENDING_WIDTH)
        self.lstm = nn.LSTM(
            _WORD_WIDTH + _ENDING_WIDTH, _STATE_WIDTH, LAYERS, batch_first=True, dropout=0.15, bidirectional=True
        )
        self.dependent, self.governor = (nn.Linear(2 * _STATE_WIDTH, _ARC_WIDTH) for _ in range(2))
        self.arc = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        self.pair = nn.Linear(4 * _STATE_WIDTH, _ARC_WIDTH)
        self.label = nn.Linear(_ARC_WIDTH, len(self.labels))
        self.tag = nn.Linear(2 * _STATE_WIDTH, len(self.tags))

    def loss(self, batch: Sequence[Tree]) -> Tensor:
        """For trees of one length, which need no padding."""
        rows, endings = torch.tensor([inputs(tree.words, self.rows) for tree in batch]).unbind(1)
        rows = rows.masked_fill((torch.rand(rows.shape) < 0.04) & (rows > len(_MARKS) + 1), UNKNOWN)
        heads = torch.tensor([tree.heads for tree in batch]) + 1
        tags = torch.tensor([[self.tags.index(tag) for tag in tree.tags] for tree in batch])
        labels = torch.tensor([[self.labels.index(label) for label in tree.labels] for tree in batch])
        with half_precision():
            states = dropout(self.lstm(dropout(torch.cat([self.words(rows), self.endings(endings)], -1), 0.1))[0], 0.15)
            scores = self.arc(relu(self.dependent(states[:, 1:]))) @ relu(self.governor(states)).transpose(1, 2)
            governors = states.gather(1, heads[..., None].expand(-1, -1, states.shape[-1]))
            related = self.label(relu(self.pair(torch.cat([states[:, 1:], governors], -1))))
            tagged = self.tag(states[:, 1:])
        heads = heads.masked_fill(labels == self.labels.index("punct"), _IGNORED)
        answers = ((scores, heads), (related, labels), (tagged, tags))
        return sum(cross_entropy(said.float().flatten(0, 1), wanted.flatten()) for said, wanted in answers)

    def save(self, path: Path) -> None:
        arrays = {name: np.array(getattr(self, name)) for name in ("vocabulary", "tags", "labels")}
        for name, values in self.state_dict().items():
            scale = (values.abs().amax(-1, keepdim=True) / 127 + 1e-9).numpy()
            arrays |= {name: np.round(values.numpy() / scale).astype(np.int8), f"{name}:scale": scale}
        np.savez_compressed(path, allow_pickle=False, **arrays)


def train(trees: Sequence[Tree], vectors: str, epochs: int) -> Student:
    torch.manual_seed(0)
    random = Random(0)
    student = Student(trees, vectors)
    optimizer = torch.optim.AdamW(student.parameters(), betas=(0.9, 0.95), weight_decay=0.02, fused=True)
    for epoch in range(epochs):
        batches = _batches(list(_as_typed(trees, random)), random)
        total = 0.0
        for step, batch in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = 0.003 * min(50 * done + 0.01, 1, 1.5 * (1 - done))
            loss = student.loss(batch)
            (loss * len(batch) * len(batch[0].words) / _BATCH_WORDS).backward()
            nn.utils.clip_grad_norm_(student.parameters(), 2)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(batches):.3f}", flush=True)
    return student


def _generic_words(trees: Sequence[Tree]) -> list[str]:
    """Common dictionary words only, so that the weights hold no name."""
    counts = Counter(word for words in {tuple(tree.words) for tree in trees} for word in words if word.isalpha())
    common = (word for word, count in counts.items() if count >= (2 if is_everyday(word) else 5))
    return sorted(word for word in common if is_generic(word) and not is_well_known_name(word))


def _first_vectors(words: Sequence[str], model: str) -> Tensor:
    vocabulary = spacy.load(model).vocab
    known = torch.tensor(np.array([vocabulary.get_vector(word) for word in words]))
    reduced = torch.pca_lowrank(known, _WORD_WIDTH)[0]
    return 0.6 * reduced / reduced.std() + 0.2 * torch.randn(reduced.shape)


def _as_typed(trees: Sequence[Tree], random: Random) -> Iterator[Tree]:
    """People leave out commas and full stops, and run one sentence into the next."""
    short = [tree for tree in trees if len(tree.words) < 18]
    for tree in trees:
        if len(tree.words) < 22 and random.random() < 0.15:
            tree = _joined(_without(tree, ".?!"), random.choice((",", ",", "-", "")), random.choice(short))
        yield _without(tree, "".join(mark for mark, share in ((",", 0.3), (".", 0.4)) if random.random() < share))


def _without(tree: Tree, marks: str) -> Tree:
    kept = [at for at, word in enumerate(tree.words) if word not in tuple(marks) or at in tree.heads]
    moved = {old: new for new, old in enumerate(kept)} | {ROOT: ROOT}
    words, tags, labels = ([column[at] for at in kept] for column in (tree.words, tree.tags, tree.labels))
    return Tree(words, tags, [moved[tree.heads[at]] for at in kept], labels)


def _joined(first: Tree, mark: str, second: Tree) -> Tree:
    if mark:
        first = Tree([*first.words, mark], [*first.tags, ","], [*first.heads, ROOT], [*first.labels, "punct"])
    heads = [head if head == ROOT else head + len(first.words) for head in second.heads]
    return Tree(first.words + second.words, first.tags + second.tags, first.heads + heads, first.labels + second.labels)


def _batches(trees: list[Tree], random: Random) -> list[list[Tree]]:
    random.shuffle(trees)
    batches: list[list[Tree]] = []
    for tree in sorted(trees, key=lambda tree: len(tree.words)):
        size = len(tree.words)
        if not batches or len(batches[-1][0].words) != size or len(batches[-1]) * size >= _BATCH_WORDS:
            batches.append([])
        batches[-1].append(tree)
    random.shuffle(batches)
    return batches
