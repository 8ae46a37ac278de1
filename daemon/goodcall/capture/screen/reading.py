"""Everything that a model knows about a passage: once for the whole of it, and once for each stretch."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from goodcall.capture.screen.features import grams, normalized, reply_signals, signals, stretches
from goodcall.capture.screen.frames import plain_reasoning
from goodcall.capture.screen.objections import is_brief_objection
from goodcall.capture.screen.passage import Passage
from goodcall.moments.judgment import Category

if TYPE_CHECKING:  # the lexical model must work where onnxruntime does not load
    from goodcall.models.encoder import InnerEncoder

Floats = NDArray[np.float32]

_MOST_STRETCHES = 8
_STRETCH_CHARACTERS = 400
_WHOLE_CHARACTERS = 800
_COMMON_TOKENS = 5000
_ONE_POINT_WORDS = 60
_GRAM_WEIGHT = 2.6  # against the signals, under one shared penalty


@dataclass(frozen=True)
class Reading:
    named: dict[str, float]
    stretch_texts: list[str]
    stretch_named: list[dict[str, float]]
    outline: Floats  # the passage with its rare words hidden, which shows the argument and not the topic
    stretch_vectors: Floats  # a row for each stretch; like `outline`, of width 0 without the encoder
    frame: Category | None
    reply_named: dict[str, float]
    excess_length: float  # the log of how many times longer it is than a turn that makes one point
    is_conceded_objection: bool


def read(passage: Passage, encoder: "InnerEncoder | None") -> Reading:
    text = normalized(passage.words)
    found = grams(text)
    named = signals(passage) | {f"gram:{gram}": _GRAM_WEIGHT / (len(found) + 10) ** 0.5 for gram in sorted(found)}
    texts = [stretch[:_STRETCH_CHARACTERS] for stretch in stretches(passage.words)]
    if len(texts) > _MOST_STRETCHES:  # a long turn tends to make its point at one end
        texts[_MOST_STRETCHES - 2 : -2] = []
    if encoder is None:
        outline, vectors = np.zeros(0, np.float32), np.zeros((len(texts), 0), np.float32)
    else:
        outline = encoder.inner_states(encoder.token_ids(text[:_WHOLE_CHARACTERS], mask_from=_COMMON_TOKENS))
        vectors = np.array([encoder.inner_states(encoder.token_ids(normalized(stretch))) for stretch in texts])
    stretch_named = [signals(Passage(each)) for each in texts]
    frame = plain_reasoning(text) if named["frame"] else None
    excess = math.log(max(1, len(text.split()) / _ONE_POINT_WORDS))
    reply = reply_signals(passage.reply)
    is_conceded = "concedes" in reply and is_brief_objection(passage.words)
    return Reading(named, texts, stretch_named, outline, vectors, frame, reply, excess, is_conceded)
