"""Requests made for a coding agent. What they return reaches its vendor, so they obey the same rules as a model.

A session is withheld whole if any of its turns is: the others, and the agent's words, would give that turn away.
"""

import os
from collections.abc import Callable
from typing import Any

from goodcall.errors import GoodcallError, UsageError
from goodcall.integration.agents import AGENTS
from goodcall.integration.record import read_installation
from goodcall.moments.lookup import find_id, find_session
from goodcall.moments.workspace import Workspace
from goodcall.privacy.repo_rules import policy_for
from goodcall.review import listing
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.saved_runs import load_run
from goodcall.terminal import counted
from goodcall.transcripts.read import read_turns

Json = dict[str, Any]
Handle = Callable[[Json], Json]  # runs the method


class WithheldError(GoodcallError):
    code = "withheld"


class Relay:
    def __init__(self, space: Workspace, agent_name: str) -> None:
        if agent_name not in AGENTS:
            raise UsageError(f"`for_agent` is one of: {', '.join(AGENTS)}")
        self._space, self._agent = space, AGENTS[agent_name]
        installation = read_installation(space.locations, self._agent)
        if installation is None:
            raise WithheldError(f"nothing may be shown to {self._agent.title} until: goodcall integrate {agent_name}")
        self._hosts = installation.hosts

    def withheld(self) -> frozenset[str]:
        """Worked out anew each time, since turns are indexed while a request waits."""
        space, settings = self._space, self._space.config.current()
        offline = [place for place in space.turns.places() if policy_for(place, settings).offline]
        return frozenset(
            [id for id, host in space.db.rows("SELECT id, host FROM sessions") if host not in self._hosts]
            + [session for place in offline for session in space.turns.sessions_at(place)]
        )

    def answer(self, method: str, params: Json, handle: Handle) -> object:
        guards = {
            "audit_style": self._audit,
            "audit_last": self._saved_audit,
            "audit_dispose": self._saved_audit,
            "review": self._review,
            "session": self._session,
        }
        if method not in guards:
            raise WithheldError(f"for an agent, the methods are: {', '.join(guards)}")
        return guards[method](params, handle)

    def _audit(self, params: Json, handle: Handle) -> Json:
        run = _without_other_sources(handle(params | {"use_model": False}))
        self._check_run(run["run"])
        if withheld := self.withheld():
            left_out = counted(len(withheld), "indexed session")
            run["health"]["warnings"] = [*run["health"]["warnings"], f"{left_out} may not be shown to this agent"]
        return run

    def _saved_audit(self, params: Json, handle: Handle) -> Json:
        result = handle(params | {"run": self._check_run(params.get("run", "last"))})
        return _without_other_sources(result) if "health" in result else result

    def _review(self, params: Json, handle: Handle) -> Json:
        space = self._space
        if params.get("top") or params.get("only") is not None:
            raise UsageError("an agent reviews one session at a time")
        typed_ids = [id for action in ("keep", "drop", "promote", "edit") for id in params.get(action, ())]
        self._check(self._sessions_of([find_id(space, id, table="turns") for id in typed_ids]), "that item")
        if params.get("session"):
            session = find_session(space, params["session"])
        elif typed_ids or any(
            params.get(action) for action in ("keep_confirmed", "drop_candidates", "repos", "finish")
        ):
            raise UsageError("name the session that the decisions are about")
        else:
            waiting = [summary.id for summary in listing.sessions(space, params.get("folder"))]
            if not waiting:
                return handle(params)
            withheld = self.withheld()
            session = next((id for id in waiting if id not in withheld), waiting[0])
        self._check([session], "what awaits review")
        return handle(params | {"session": session})

    def _session(self, params: Json, handle: Handle) -> Json:
        result = handle(params)
        self._check([result["id"]], "that session")
        if self._holds_unindexed_words(result["files"]):
            raise self._refusal("that session holds words that were skipped, paused or forgotten")
        return result

    def _holds_unindexed_words(self, files: list[str]) -> bool:
        """A summary is made from the transcripts themselves, which also hold the turns that the index was denied."""
        space, settings, consent = self._space, self._space.config.current(), self._space.consent
        present = [file for file in files if os.path.exists(file)]
        return not all(
            space.may_keep(
                IndexedTurn(turn, space.places.find(turn.cwd, turn.remote, settings), False), consent, settings
            )
            for turn in read_turns(present, lambda _: None, text_only=True)
        )

    def _check_run(self, name: str) -> str:
        saved = load_run(self._space, name)
        self._check(self._sessions_of(saved.turn_ids), "that audit")
        return saved.report.run

    def _sessions_of(self, turns: list[str]) -> list[str]:
        return [self._space.db.value("SELECT session FROM turns WHERE id = ?", id) for id in turns]

    def _check(self, sessions: list[str], what: str) -> None:
        if not self.withheld().isdisjoint(sessions):
            raise self._refusal(f"{what} holds words from an offline repo or another host")

    def _refusal(self, reason: str) -> WithheldError:
        return WithheldError(
            f"{reason}, which may not be shown to {self._agent.title}. "
            "The user can see it by running goodcall in their own terminal."
        )


def _without_other_sources(run: Json) -> Json:
    """The card and the follow-up also draw on memory files and earlier audits, and a path may name a project."""
    damage = [item | {"file": os.path.basename(item["file"])} for item in run["health"]["damage"]]
    return run | {"card": None, "follow_up": [], "health": run["health"] | {"damage": damage}}
