"""Cutting an ONNX model short, since the runtime computes every node whether or not an output needs it.

The `onnx` package could do this, but would add tens of megabytes to the install and to each child process.
"""

from collections.abc import Iterator, Sequence

# Field numbers of ONNX's protobuf messages.
_MODEL_GRAPH, _GRAPH_NODE, _GRAPH_OUTPUT, _OUTPUT_NAME = 7, 1, 12, 1


def cut_model(model: bytes, without: Sequence[bytes], outputs: Sequence[str]) -> bytes:
    """The model with other outputs, and less the nodes that mention one of the names in `without`."""
    parts = []
    for number, whole, graph in _fields(memoryview(model)):
        if number == _MODEL_GRAPH:
            kept: list[bytes | memoryview] = [part for kind, part, _ in _fields(graph) if _is_kept(kind, part, without)]
            kept += [_field(_GRAPH_OUTPUT, _field(_OUTPUT_NAME, name.encode())) for name in outputs]
            whole = memoryview(_field(_MODEL_GRAPH, b"".join(kept)))
        parts.append(whole)
    return b"".join(parts)


def _is_kept(number: int, field: memoryview, without: Sequence[bytes]) -> bool:
    is_cut = number == _GRAPH_NODE and any(name in bytes(field) for name in without)
    return not is_cut and number != _GRAPH_OUTPUT


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Each field of a protobuf message: its number, all its bytes, and its content if it has a length."""
    while message:
        key, start = _varint(message, 0)
        value, start = _varint(message, start)
        end = start + value if key & 7 == 2 else start
        yield key >> 3, message[:end], message[start:end]
        message = message[end:]


def _varint(data: memoryview, start: int) -> tuple[int, int]:
    """The number at `start`, and where it ends."""
    end = next(place for place in range(start, len(data)) if data[place] < 128) + 1
    return sum((byte & 127) << 7 * place for place, byte in enumerate(data[start:end])), end


def _field(number: int, content: bytes) -> bytes:
    size, length = len(content), bytearray()
    while size > 127:
        length.append(size & 127 | 128)
        size >>= 7
    return bytes([number << 3 | 2, *length, size]) + content
