"""Outlines in a model's words. Each function returns None, having said why, when the built-in one must serve."""

import os
from collections.abc import Callable

import msgspec

from goodcall.client.folders import working_folder
from goodcall.client.gist.text_input import STANDARD_INPUT
from goodcall.config import LiveConfig
from goodcall.console.output import warn
from goodcall.errors import GoodcallError
from goodcall.locations import locate
from goodcall.models.language.gateway import Gateway
from goodcall.models.language.viewers import may_see
from goodcall.moments.keep_rule import keep_rule_from_files
from goodcall.outline.drafting import ProseJob
from goodcall.outline.session.drafting import SummaryJob
from goodcall.outline.session.summary import SessionFacts
from goodcall.outline.tree import Node
from goodcall.privacy.places import Places
from goodcall.protocol.calls import call
from goodcall.protocol.connection import answers_as_model
from goodcall.protocol.outlines import OUTLINE_SESSION, OUTLINE_TEXT, Outline, SummaryParams, TextParams
from goodcall.store.known_places import protected_places
from goodcall.store.ledger import Ledger
from goodcall.store.turn_index import IndexedTurn
from goodcall.transcripts.activity import Activity
from goodcall.turn import Turn


def model_outline(text: str, path: str | None) -> list[Node] | None:
    folders = [working_folder()]
    if path and path != STANDARD_INPUT:
        folders += (os.path.dirname(resolve(path)) for resolve in (os.path.abspath, os.path.realpath))

    def in_background(gateway: Gateway, config: LiveConfig) -> list[Node]:
        if not all(may_see(gateway.viewer, config.current(), Places().find(folder)) for folder in folders):
            raise GoodcallError("a repo rule keeps this folder's text from the model")
        job = ProseJob(text)
        return job.outline(gateway.ask_checked(job.question))

    return _written(lambda: call(OUTLINE_TEXT, TextParams(text, tuple(filter(None, folders)))), in_background)


def model_summary(activity: list[Activity], session: str | None) -> list[Node] | None:
    """`session` is its id, if the daemon knows it."""

    def in_background(gateway: Gateway, config: LiveConfig) -> list[Node]:
        turns = [item for item in activity if isinstance(item, Turn)]
        _check_may_send(turns, gateway, config)
        job = SummaryJob(SessionFacts(activity), [turn.id for turn in turns])
        return job.outline(gateway.ask_checked(job.question))

    return _written(lambda: call(OUTLINE_SESSION, SummaryParams(session or "")), in_background)


def _written(
    by_agent: Callable[[], Outline], in_background: Callable[[Gateway, LiveConfig], list[Node]]
) -> list[Node] | None:
    try:
        if answers_as_model():
            return msgspec.convert(by_agent().nodes, list[Node], from_attributes=True)
        config = LiveConfig(locations := locate())
        gateway = Gateway(locations, config)
        return in_background(gateway, config) if gateway.configured else None
    except GoodcallError as error:
        warn(f"{error}. This is the built-in outline")
        return None


def _check_may_send(turns: list[Turn], gateway: Gateway, config: LiveConfig) -> None:
    """The transcript also holds the turns that the index was denied, and the agent's words give those away."""
    if not turns:
        raise GoodcallError("the session has no turn of yours, so the rules for a model cannot be checked")
    locations, settings = locate(), config.current()
    places, may_keep = Places(protected_places(Ledger(locations.ledger))), keep_rule_from_files(locations, settings)
    known_provider = next((turn.provider for turn in turns if turn.provider), None)
    for turn in turns:
        place = places.find(turn.cwd, turn.remote)
        if not may_keep(IndexedTurn(turn, place, False)):
            raise GoodcallError("the session holds words that were paused, skipped or forgotten")
        if not may_see(gateway.viewer, settings, place, turn.host, turn.provider or known_provider):
            raise GoodcallError(f"{gateway.describe()} may not see this session")
