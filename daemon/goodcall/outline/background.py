"""Outlines by the background model. No daemon is asked, so the rules for what it may see are applied here."""

from collections.abc import Iterable, Sequence

from goodcall.config import LiveConfig
from goodcall.errors import GoodcallError
from goodcall.locations import Locations
from goodcall.models.language.gateway import Gateway
from goodcall.models.language.viewers import may_see, may_see_folders
from goodcall.moments.from_files import DecisionsOnDisk
from goodcall.outline.drafting import ProseJob
from goodcall.outline.session.drafting import SummaryJob
from goodcall.outline.session.summary import SessionFacts
from goodcall.outline.tree import Node
from goodcall.transcripts.activity import Activity
from goodcall.turn import Turn


class BackgroundOutliner:
    """Each method returns None if no model is chosen, and raises GoodcallError if it may not or cannot write."""

    def __init__(self, locations: Locations) -> None:
        self._locations, self._config = locations, LiveConfig(locations)
        self._gateway = Gateway(locations, self._config)

    def prose(self, text: str, folders: Iterable[str | None]) -> list[Node] | None:
        """`folders` are where the text may be from."""
        if not self._gateway.configured:
            return None
        if not may_see_folders(self._gateway.viewer, self._config.current(), folders):
            raise GoodcallError("a repo rule keeps this folder's text from the model")
        job = ProseJob(text)
        return job.outline(self._gateway.ask_checked(job.question))

    def summary(self, activity: Sequence[Activity]) -> list[Node] | None:
        if not self._gateway.configured:
            return None
        turns = [item for item in activity if isinstance(item, Turn)]
        self._check_may_send(turns)
        job = SummaryJob(SessionFacts(activity), [turn.id for turn in turns])
        return job.outline(self._gateway.ask_checked(job.question))

    def _check_may_send(self, turns: Sequence[Turn]) -> None:
        """One turn that may not be sent holds back the session, since the agent's words give it away."""
        if not turns:
            raise GoodcallError("the session has no turn of yours, so the rules for a model cannot be checked")
        decided, settings, viewer = DecisionsOnDisk(self._locations), self._config.current(), self._gateway.viewer
        if not decided.may_keep_all(turns, settings):
            raise GoodcallError("the session holds words that were paused, skipped or forgotten")
        provider = next((turn.provider for turn in turns if turn.provider), None)
        if not all(may_see(viewer, settings, decided.place_of(it), it.host, it.provider or provider) for it in turns):
            raise GoodcallError(f"{self._gateway.describe()} may not see this session")
