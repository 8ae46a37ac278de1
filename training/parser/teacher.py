"""Trees from a large parser, reshaped so that each clause that can stand alone hangs from the root."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from typing import NamedTuple

import spacy
import torch
from spacy.tokens import Doc

from goodcall.moments.syntax import ROOT
from training.parser.texts import Sentence

_SHOWN_AS = {"<name>": "Foo", "<number>": "12", "i": "I"}
_BEFORE_NOT = {"will": "wo", "can": "ca"}
_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
_LINKS = ("because", "since", "so", "otherwise", "as", "given", "whereas", "though", "although")
_ASIDES = ("punct", "intj", "cc")


class Tree(NamedTuple):
    words: list[str]
    tags: list[str]
    heads: list[int]
    labels: list[str]

    def below(self, word: int) -> list[int]:
        return [at for at, head in enumerate(self.heads) if head == word]

    def span(self, word: int) -> list[int]:
        found = [word, *(at for child in self.below(word) for at in self.span(child))]
        return sorted(at for at in found if at == word or self.labels[at] not in _ASIDES)


def half_precision() -> AbstractContextManager[object]:
    """Several times faster on a processor that has bfloat16, and far slower on one that lacks it."""
    casting: AbstractContextManager[object] = torch.autocast(
        "cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()
    )
    return casting


def parsed(sentences: Iterable[Sentence], model: str) -> Iterator[Tree]:
    language = spacy.load(model, exclude=["ner", "lemmatizer", "attribute_ruler"])
    listed = sorted(sentences, key=len)  # like lengths waste less padding
    docs = (Doc(language.vocab, words=_shown(words)) for words in listed)
    with half_precision():
        for words, doc in zip(listed, language.pipe(docs, batch_size=48), strict=True):
            heads = [ROOT if token.head.i == token.i else token.head.i for token in doc]
            yield flattened(Tree(list(words), [token.tag_ for token in doc], heads, [token.dep_ for token in doc]))


def _shown(words: Sentence) -> list[str]:
    """The words as the teacher is used to seeing them."""
    shown = [_SHOWN_AS.get(word, word) for word in words]
    for at, word in enumerate(words[1:]):
        if word == "n't":
            shown[at] = _BEFORE_NOT.get(shown[at], shown[at])
    shown[0] = shown[0][0].upper() + shown[0][1:]
    return shown if shown[-1] in ".?!:" else [*shown, "."]


def flattened(tree: Tree) -> Tree:
    while (word := next((at for at in range(len(tree.heads)) if _stands_alone(tree, at)), None)) is not None:
        old_head, first = tree.heads[word], tree.span(word)[0]
        tree.heads[word], tree.labels[word] = ROOT, "ROOT"
        for at in range(first - 1, -1, -1):  # its "but" goes with it
            if tree.labels[at] not in _ASIDES:
                break
            if tree.labels[at] == "cc" and old_head < at:
                tree.heads[at] = word
    size = len(tree.words)
    return Tree(tree.words, tree.tags[:size], [min(head, size - 1) for head in tree.heads[:size]], tree.labels[:size])


def _stands_alone(tree: Tree, word: int) -> bool:
    head, label = tree.heads[word], tree.labels[word]
    if head == ROOT or label not in ("ccomp", "conj", "advcl", "parataxis", "prep", "dep"):
        return False
    top = head
    while tree.heads[top] != ROOT:
        top = tree.heads[top]
    own, whole = tree.span(word), tree.span(top)
    if own[0] != whole[0] and own[-1] != whole[-1]:
        return False
    children = tree.below(word)
    has_subject = any(tree.labels[at] in _SUBJECTS for at in children)
    if label == "prep":
        return tree.words[word] == "given"
    if has_subject and tree.words[own[0]] in _LINKS:
        return True
    is_order = tree.tags[word] == "VB" and not has_subject and all(tree.tags[at] not in ("TO", "IN") for at in children)
    if label == "ccomp" or (is_order and label != "conj"):
        return head == top and word < head
    return head == top and label != "advcl" and has_subject
