"""Outlines in a model's words. Each function returns None, having said why, when the built-in one must serve."""

import os
from collections.abc import Callable

import msgspec

from goodcall.client.folders import working_folder
from goodcall.client.gist.text_input import STANDARD_INPUT
from goodcall.console.output import warn
from goodcall.errors import GoodcallError
from goodcall.locations import locate
from goodcall.outline.background import BackgroundOutliner
from goodcall.outline.tree import Node
from goodcall.protocol.calls import call
from goodcall.protocol.connection import answers_as_model
from goodcall.protocol.outlines import OUTLINE_SESSION, OUTLINE_TEXT, Outline, SummaryParams, TextParams
from goodcall.transcripts.activity import Activity


def model_outline(text: str, path: str | None) -> list[Node] | None:
    folders = [working_folder()]
    if path and path != STANDARD_INPUT:
        folders += (os.path.dirname(resolve(path)) for resolve in (os.path.abspath, os.path.realpath))
    asked = TextParams(text, tuple(filter(None, folders)))
    return _written(lambda: call(OUTLINE_TEXT, asked), lambda outliner: outliner.prose(text, folders))


def model_summary(activity: list[Activity], session: str | None) -> list[Node] | None:
    """Has the model outline a session. `session` is its id, if the daemon knows it."""
    asked = SummaryParams(session or "")
    return _written(lambda: call(OUTLINE_SESSION, asked), lambda outliner: outliner.summary(activity))


def _written(
    by_agent: Callable[[], Outline], in_background: Callable[[BackgroundOutliner], list[Node] | None]
) -> list[Node] | None:
    try:
        if answers_as_model():
            return msgspec.convert(by_agent().nodes, list[Node], from_attributes=True)
        return in_background(BackgroundOutliner(locate()))
    except GoodcallError as error:
        warn(f"{error}. This is the built-in outline")
        return None
