"""Finding the answer among whatever else a model writes."""

import msgspec
import pytest

from goodcall.models.language.exchange import read_answer
from goodcall.models.language.failures import ModelError


class Node(msgspec.Struct):
    kind: str = "a"
    children: list["Node"] = []


@pytest.mark.parametrize(
    "text",
    [
        '<thought>a {brace} and a draft {"kind": "x"}</thought>{"kind": "b"}',
        '<|channel|>analysis {"kind <|end|>{"kind": "b"}',
        '{"kind": "x"} No, rather:\n```json\n{\n  "kind": "b", "children": [{"kind": "c"}]\n}\n```',
        '{"kind": "b"}\nI left {children} out.',
        '{"kind": "b", "note": "</think> {\\"kind\\": \\"x\\"}"}',
    ],
)
def test_the_last_whole_object_is_the_answer(text):
    assert read_answer(text, Node).kind == "b"


@pytest.mark.parametrize(
    "text",
    [
        '{"kind": "b", "children": [{"kind": "c"}, {"ki',
        '{"kind": "b", "children": [{"kind": "c"}',
        '{"kind": b, "children": [{"kind": "c"}]}',
        '<think>{"kind": "x"}</think>{"kind": "b',
        '{"' * 500_000,
        '{"a":' * 100_000,
    ],
    ids=range(6),
)
def test_no_draft_or_inner_part_stands_in_for_a_broken_answer(text):
    with pytest.raises(ModelError, match="not JSON"):
        read_answer(text, Node)
