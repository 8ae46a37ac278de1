"""The sentence encoder. It imports numpy and onnxruntime, so use it only in a child process."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from goodcall.models.encoder_files import GRAPH, TOKENIZER, read_verified
from goodcall.models.encoder_graph import cut_model

Floats = NDArray[np.float32]

WIDTH = 384
MAX_TOKENS = 256
_MAX_CHARACTERS = 8 * MAX_TOKENS
_MASK = 103

# The last layers keep a text's topic. These, in the middle, keep more of how it argues.
_INNER_OUTPUTS = [
    "/encoder/layer.2/intermediate/intermediate_act_fn/Mul_1_output_0",
    "/encoder/layer.3/intermediate/intermediate_act_fn/Mul_1_output_0",
    "/encoder/layer.3/output/LayerNorm/Add_1_output_0",
]
_UPPER_LAYERS = (b"/encoder/layer.4/", b"/encoder/layer.5/")


class _Network:
    def __init__(self, graph: bytes) -> None:
        tokenizer = Tokenizer.from_str(read_verified(TOKENIZER).decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def token_ids(self, text: str, mask_from: int | None = None) -> list[int]:
        """The vocabulary lists the commonest words first, so `mask_from` hides rare ones. A run of them becomes one."""
        ids: list[int] = []
        for token in self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids:
            if mask_from is None or token < mask_from:
                ids.append(token)
            elif ids[-1] != _MASK:
                ids.append(_MASK)
        return ids

    def _mean_states(self, ids: list[int], outputs: list[str]) -> Floats:
        # Never batched: the graph picks its int8 scale from the whole batch, so neighbours would change a result.
        row = np.array([ids], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return np.concatenate([states[0].mean(axis=0) for states in self._session.run(outputs, inputs)])


class Encoder(_Network):
    """Tells what a text is about."""

    def __init__(self) -> None:
        super().__init__(read_verified(GRAPH))

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, from its first `MAX_TOKENS` tokens."""
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for row, text in enumerate(texts):
            mean = self._mean_states(self.token_ids(text), ["last_hidden_state"])
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors


class InnerEncoder(_Network):
    """Tells how a text argues. It runs only the four lower layers, which saves a third of the time."""

    def __init__(self) -> None:
        super().__init__(cut_model(read_verified(GRAPH), _UPPER_LAYERS, _INNER_OUTPUTS))

    def inner_states(self, ids: list[int]) -> Floats:
        """The mean activations of the middle layers."""
        return self._mean_states(ids, _INNER_OUTPUTS)
