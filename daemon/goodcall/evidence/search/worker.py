"""The search's child process: it makes vectors, and ranks texts by meaning and by words together."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from goodcall.errors import describe
from goodcall.evidence.search.requests import Encode, Rank, Ranked
from goodcall.evidence.search.terms import phrase, terms
from goodcall.models.child import serve
from goodcall.store.search_index import searchable
from goodcall.store.search_reader import PassingIndex, SearchReader

if TYPE_CHECKING:  # word search must work where onnxruntime does not load
    from goodcall.models.encoder import Encoder

Floats = NDArray[np.float32]

# A text's score is its cosine with the query, plus up to these.
_WORDS_WEIGHT = 0.25  # for the best BM25 score
_ALL_WORDS_BONUS = 0.2
_PHRASE_BONUS = 0.2

_LEAST_COSINE = 0.25  # for a text that has none of the words
_BYTE_SCALE = 256  # no part of a sentence's unit vector comes near a half
_MOST_UNSTORED_VECTORS = 300


@functools.cache
def _encoder() -> "Encoder":
    from goodcall.models.encoder import Encoder

    return Encoder()


@functools.lru_cache(2 * _MOST_UNSTORED_VECTORS)
def _vector(text: str) -> Floats:
    vector: Floats = _encoder().encode([text])[0]
    return vector


def packed(vectors: Floats) -> list[bytes]:
    """Each unit vector as it is stored, a byte for each dimension."""
    return [row.tobytes() for row in np.clip(np.rint(vectors * _BYTE_SCALE), -127, 127).astype(np.int8)]


def _rank(request: Rank) -> Ranked:
    meaning, problem = None, None
    if request.use_encoder:
        try:
            meaning = _vector(searchable(request.query))
        except Exception as error:  # its files or its runtime are broken, in whatever way
            problem = describe(error)
    unstored, texts = list(request.unstored), list(map(searchable, request.unstored.values()))
    extra = _unstored_scores(texts, request.query, meaning)
    with contextlib.closing(SearchReader(request.database)) as reader:
        stored = _stored_scores(reader, request, meaning)
        scores = np.concatenate([stored, extra])
        # A turn has two texts at most. Of equals, the one indexed later comes first.
        best = np.argsort(scores, kind="stable")[::-1][: 2 * request.limit]
        ids = [
            reader.id_of(number) if number < len(stored) else unstored[number - len(stored)]
            for number in best[scores[best] > 0].tolist()
        ]
    return Ranked(list(dict.fromkeys(ids))[: request.limit], problem)


def _stored_scores(reader: SearchReader, request: Rank, meaning: Floats | None) -> Floats:
    """Returns each stored text's score by its number, which is 0 for a text that is no hit."""
    size = reader.last_number() + 1
    allowed = np.full(size, request.among is None)
    if request.among is not None:
        allowed[reader.numbers(request.among)] = True
    by_words, cosines = np.zeros(size, np.float32), np.zeros(size, np.float32)
    if phrases := list(map(phrase, terms(request.query))):
        if matches := reader.matching(" OR ".join(phrases)):
            numbers, bm25 = zip(*matches, strict=True)
            by_words[list(numbers)] = bm25
            by_words *= allowed
            by_words *= _WORDS_WEIGHT / (by_words.max() or 1)
        for expression, bonus in _bonuses(request.query, phrases):
            by_words[[number for number, _ in reader.matching(expression)]] += bonus
    if meaning is not None:
        for batch in reader.vectors():
            numbers, vectors = zip(*batch, strict=True)
            rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(batch), -1)
            cosines[list(numbers)] = rows.astype(np.float32) @ meaning / _BYTE_SCALE
    return np.where(allowed, _joined(by_words, cosines), 0)


def _unstored_scores(texts: list[str], query: str, meaning: Floats | None) -> Floats:
    """The share of the words that a text holds stands in for BM25, which means little among so few."""
    by_words, cosines = np.zeros(len(texts), np.float32), np.zeros(len(texts), np.float32)
    if phrases := list(map(phrase, terms(query))):
        shares = ((each, _WORDS_WEIGHT / len(phrases)) for each in phrases)
        with contextlib.closing(PassingIndex(texts)) as index:
            for expression, worth in itertools.chain(shares, _bonuses(query, phrases)):
                by_words[index.matching(expression)] += worth
    if meaning is not None:
        for number, text in enumerate(texts[:_MOST_UNSTORED_VECTORS]):
            cosines[number] = _vector(text) @ meaning
    return _joined(by_words, cosines)


def _bonuses(query: str, phrases: list[str]) -> Iterator[tuple[str, float]]:
    yield " AND ".join(phrases), _ALL_WORDS_BONUS
    yield phrase(query), _PHRASE_BONUS


def _joined(by_words: Floats, cosines: Floats) -> Floats:
    return np.where((by_words > 0) | (cosines >= _LEAST_COSINE), by_words + np.maximum(cosines, 0), 0)


def _handle(request: Encode | Rank) -> object:
    return packed(_encoder().encode(request.texts)) if isinstance(request, Encode) else _rank(request)


if __name__ == "__main__":
    either: Any = Encode | Rank
    serve(_handle, either)
