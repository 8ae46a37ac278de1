"""Outlines that need a model, for an agent that answers the requests itself."""

import msgspec

from goodcall.protocol.agent_view import agent_sees
from goodcall.protocol.method import Method, Params


class SummaryParams(Params):
    session: str  # an id, or its start


class TextParams(Params):
    text: str
    folders: tuple[str, ...] = ()  # where the text comes from, for the repo rules


@agent_sees("role text children")
class OutlineNode(msgspec.Struct):
    role: str
    text: str
    children: list["OutlineNode"]


@agent_sees("nodes")
class Outline(msgspec.Struct):
    nodes: list[OutlineNode]


OUTLINE_SESSION = Method("outline_session", SummaryParams, Outline)
OUTLINE_TEXT = Method("outline_text", TextParams, Outline)
