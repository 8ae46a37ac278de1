"""Requests made for a coding agent. What they return reaches its vendor, so they obey the same rules as a model.

A session is withheld whole if any of its turns is: the others, and the agent's words, would give that turn away.
"""

import os

from goodcall.errors import GoodcallError, UsageError
from goodcall.integration.agents import AGENTS
from goodcall.integration.record import read_installation
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.store.turn_index import IndexedTurn
from goodcall.transcripts.read import read_turns


class WithheldError(GoodcallError):
    code = "withheld"


class Relay:
    def __init__(self, space: Workspace, agent_name: str) -> None:
        if agent_name not in AGENTS:
            raise UsageError(f"`for_agent` is one of: {', '.join(AGENTS)}")
        self.space, self._agent = space, AGENTS[agent_name]
        installation = read_installation(space.locations, self._agent)
        if installation is None:
            raise WithheldError(f"nothing may be shown to {self._agent.title} until: goodcall integrate {agent_name}")
        self._hosts = installation.hosts

    def withheld(self) -> frozenset[str]:
        """Worked out anew each time, since turns are indexed while a request waits."""
        space, settings = self.space, self.space.config.current()
        offline = [place for place in space.turns.places() if policy_for(place, settings).offline]
        return frozenset(
            [id for id, host in space.sessions.hosts().items() if host not in self._hosts]
            + [session for place in offline for session in space.turns.sessions_at(place)]
        )

    def check_sessions(self, sessions: list[str], what: str) -> None:
        """Raises WithheldError, about `what`, unless the agent may see all of these sessions."""
        if not self.withheld().isdisjoint(sessions):
            raise self._refusal(f"{what} holds words from an offline repo or another host")

    def check_turns(self, ids: list[str], what: str) -> None:
        self.check_sessions([item.turn.session for id in ids if (item := self.space.turns.get(id))], what)

    def check_transcripts(self, files: list[str]) -> None:
        if self._holds_unindexed_words(files):
            raise self._refusal("that session holds words that were skipped, paused or forgotten")

    def _holds_unindexed_words(self, files: list[str]) -> bool:
        """A summary is made from the transcripts themselves, which also hold the turns that the index was denied."""
        space, settings, consent = self.space, self.space.config.current(), self.space.consent
        present = [file for file in files if os.path.exists(file)]
        return not all(
            space.may_keep(
                IndexedTurn(turn, space.places.find(turn.cwd, turn.remote, settings), False), consent, settings
            )
            for turn in read_turns(present, lambda _: None, text_only=True)
        )

    def _refusal(self, reason: str) -> WithheldError:
        return WithheldError(
            f"{reason}, which may not be shown to {self._agent.title}. "
            "The user can see it by running goodcall in their own terminal."
        )
