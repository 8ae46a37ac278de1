"""The sentence encoder. It imports numpy and onnxruntime, so use it only in a child process."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from goodcall.models.encoder_files import GRAPH, TOKENIZER, read_verified

Floats = NDArray[np.float32]

WIDTH = 384
MAX_TOKENS = 256
_MAX_CHARACTERS = 8 * MAX_TOKENS


class Encoder:
    def __init__(self) -> None:
        tokenizer = Tokenizer.from_str(read_verified(TOKENIZER).decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(read_verified(GRAPH), options, ["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, from its first `MAX_TOKENS` tokens."""
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        # One at a time: the graph picks its int8 scale from the whole batch, so neighbours would change a result.
        for row, text in enumerate(texts):
            mean = self._token_states(text).mean(axis=0)
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors

    def _token_states(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states: Floats = self._session.run(None, inputs)[0][0]
        return states
