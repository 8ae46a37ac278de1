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
INNER_WIDTH = 2 * 1536 + WIDTH
_MAX_CHARACTERS = 8 * MAX_TOKENS
_MASK = 103

# The last layers keep a text's topic. These, in the middle, keep more of how it argues.
_INNER_OUTPUTS = [
    "/encoder/layer.2/intermediate/intermediate_act_fn/Mul_1_output_0",
    "/encoder/layer.3/intermediate/intermediate_act_fn/Mul_1_output_0",
    "/encoder/layer.3/output/LayerNorm/Add_1_output_0",
]


class Encoder:
    def __init__(self) -> None:
        tokenizer = Tokenizer.from_str(read_verified(TOKENIZER).decode())
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        graph = read_verified(GRAPH) + b"".join(map(_extra_output, _INNER_OUTPUTS))
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, from its first `MAX_TOKENS` tokens."""
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for row, text in enumerate(texts):
            mean = self._mean_states(self.token_ids(text), ["last_hidden_state"])
            vectors[row] = mean / np.linalg.norm(mean)
        return vectors

    def token_ids(self, text: str, mask_from: int | None = None) -> list[int]:
        """The vocabulary lists the commonest words first, so `mask_from` hides rare ones. A run of them becomes one."""
        ids: list[int] = []
        for token in self._tokenizer.encode(text[:_MAX_CHARACTERS]).ids:
            if mask_from is None or token < mask_from:
                ids.append(token)
            elif ids[-1] != _MASK:
                ids.append(_MASK)
        return ids

    def inner_states(self, ids: list[int]) -> Floats:
        """`INNER_WIDTH` mean activations of the middle layers."""
        return self._mean_states(ids, _INNER_OUTPUTS)

    def _mean_states(self, ids: list[int], outputs: list[str]) -> Floats:
        # Never batched: the graph picks its int8 scale from the whole batch, so neighbours would change a result.
        row = np.array([ids], np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return np.concatenate([states[0].mean(axis=0) for states in self._session.run(outputs, inputs)])


def _extra_output(name: str) -> bytes:
    """An ONNX model that holds only `graph.output.name`. Protobuf merges messages that are joined end to end."""
    message = name.encode()
    for field in (1, 12, 7):  # ValueInfoProto.name, GraphProto.output, ModelProto.graph
        message = bytes([field << 3 | 2, len(message)]) + message
    return message
