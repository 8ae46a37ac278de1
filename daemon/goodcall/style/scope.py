"""Which sessions an audit reads."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

import msgspec

from goodcall import clock
from goodcall.errors import UsageError
from goodcall.moments.workspace import Workspace
from goodcall.privacy.places import Place, Places
from goodcall.protocol.audit import OverCap
from goodcall.protocol.audit_report import LONGEST_WINDOW_DAYS, Choice, DamagedLine, OlderSessions, PriorMine, Window
from goodcall.style.agent_files import claude_folder, claude_project_folder
from goodcall.style.coverage import read_coverage
from goodcall.style.knowledge import Knowledge
from goodcall.style.ledger_events import Extent
from goodcall.style.prior_mine import find_prior_mine
from goodcall.style.text_files import modified_at
from goodcall.terminal import counted
from goodcall.transcripts.database import damaged_session

_DAYS_TO_SPARE = 2  # a suggested window should still do tomorrow


class Begun(msgspec.Struct, frozen=True):
    """An audit's sessions, as they were when it began."""

    at: str
    fresh: dict[str, Extent]
    corroborating: dict[str, Extent]


@dataclass(frozen=True)
class ScopeRequest:
    project: str | None  # any folder of it; None for all projects
    choice: Choice | None = None
    window_days: int | None = None
    again: bool = False  # treats covered sessions as fresh
    allow_damaged: bool = False
    withheld: frozenset[str] = frozenset()  # sessions to leave out, which stay eligible
    begun: Begun | None = None  # of an audit that goes on


@dataclass
class AuditedSession:
    id: str
    first: str
    last: str
    turns: int = 0
    damaged_lines: int = 0
    files: set[str] = field(default_factory=set)
    places: set[Place] = field(default_factory=set)

    @property
    def extent(self) -> Extent:
        return Extent(self.last, self.turns, self.damaged_lines)


@dataclass(frozen=True)
class Scope:
    window: Window
    fresh: list[AuditedSession]  # oldest first
    corroborating: list[AuditedSession]
    eligible: int
    damaged_sessions: int
    damage: list[DamagedLine]
    prior_mine: PriorMine | None
    older: OlderSessions | None

    @property
    def sessions(self) -> list[AuditedSession]:
        return [*self.corroborating, *self.fresh]

    @property
    def places(self) -> set[Place]:
        return {place for session in self.sessions for place in session.places}

    def begun(self) -> Begun:
        fresh, corroborating = ({it.id: it.extent for it in group} for group in (self.fresh, self.corroborating))
        return Begun(clock.stamp(), fresh, corroborating)


class OverCapError(UsageError):
    code = "over_cap"

    def __init__(self, sessions: Sequence[AuditedSession], cap: int) -> None:
        first, last = min(session.first for session in sessions)[:10], sessions[-1].last[:10]
        messages = sum(session.turns for session in sessions)
        self.details = OverCap(len(sessions), cap, messages, first, last)
        super().__init__(
            f"found {counted(len(sessions), 'session')} in scope (exceeds the {cap} cap): "
            f"{counted(messages, 'message')} from {first} to {last}. "
            f"Choose `recent` (the newest {cap}), `all` or `window D` (the last D days), or cancel. "
            "Sessions that you leave out stay eligible."
        )


def find_scope(space: Workspace, knowledge: Knowledge, request: ScopeRequest, unreadable: dict[str, str]) -> Scope:
    """Raises OverCapError if there are too many sessions and the request does not say what to do about it."""
    damage = [DamagedLine(item.file, item.line, item.reason) for item in space.checkpoints.damage()]
    damage += [DamagedLine(os.fsencode(file).decode(errors="replace"), None, why) for file, why in unreadable.items()]
    everything = _indexed_sessions(space, damage)
    here = project_at(request.project, space) if request.project else None
    project = here.project if here else None
    coverage = read_coverage(space.ledger, project)
    prior = find_prior_mine(knowledge) if coverage.is_first else coverage.prior_mine

    recent_past = clock.ago(days=request.window_days or knowledge.lookback_days)
    # What an earlier audit left out stays eligible, however old it grows.
    since = recent_past if request.window_days else min(recent_past, coverage.since or recent_past)
    allowed = [session for session in everything if session.id not in request.withheld]
    in_project = [session for session in allowed if not here or any(_is_in(at, here) for at in session.places)]

    def is_fresh(session: AuditedSession) -> bool:
        if request.again:
            return True
        if session.id in coverage.sessions:
            return session.extent.exceeds(coverage.sessions[session.id])
        return not (prior and session.last <= prior.until and not session.damaged_lines)

    eligible = [session for session in in_project if session.last >= since and is_fresh(session)]
    fresh = [session for session in eligible if request.allow_damaged or not session.damaged_lines]
    damaged_sessions = len(eligible) - len(fresh)
    corroborating = [session for session in in_project if session.last >= recent_past and not is_fresh(session)]
    if begun := request.begun:
        fresh, corroborating = _as_they_were(in_project, begun.fresh), _as_they_were(in_project, begun.corroborating)
    elif request.choice == "recent":
        fresh = fresh[-knowledge.max_sessions :]
    elif len(fresh) > knowledge.max_sessions and not request.choice:
        raise OverCapError(fresh, knowledge.max_sessions)

    unread = {item.file for item in damage} - {file for session in everything for file in session.files}
    reported = {file for session in eligible for file in session.files}
    reported |= {file for file in unread if _may_be_in_scope(file, since, here, in_project, space.locations.home)}
    return Scope(
        window=Window(project=project, since=since, choice=request.choice, window_days=request.window_days),
        fresh=fresh,
        corroborating=corroborating,
        eligible=max(len(eligible), len(fresh)),
        damaged_sessions=damaged_sessions,
        damage=[item for item in damage if item.file in reported],
        prior_mine=None if request.again else prior,
        older=_older([session for session in in_project if session.last < since and is_fresh(session)]),
    )


def _as_they_were(sessions: Sequence[AuditedSession], extents: dict[str, Extent]) -> list[AuditedSession]:
    known = {session.id: session for session in sessions}
    return [replace(known[id], last=it.last, turns=it.turns) for id, it in extents.items() if id in known]


def _older(sessions: Sequence[AuditedSession]) -> OlderSessions | None:
    if not sessions:
        return None
    age = clock.now() - datetime.fromisoformat(sessions[0].last)
    return OlderSessions(len(sessions), min(age.days + _DAYS_TO_SPARE, LONGEST_WINDOW_DAYS))


def project_at(folder: str, space: Workspace) -> Place:
    """The project that `folder` belongs to. It may have been deleted since its sessions."""
    if not os.path.isabs(folder) or "\0" in folder:
        raise UsageError("the project should be an absolute path")
    known = space.turns.places()
    folder = os.path.normpath(folder)
    place = Places(place for place in known if place.repos or place.project != place.checkout).find(folder)
    if not (os.path.isdir(folder) or any(_is_in(other, place) for other in known)):
        raise UsageError(f"{folder} is not a folder, and no session was recorded there")
    return place


def _is_in(place: Place, project: Place) -> bool:
    """Worktrees and other clones count. So do subfolders of a project that has no git to mark its top."""
    if place.repo and place.repo == project.repo:
        return True
    if not (place.project and project.project) or "\0" in place.project:
        return False
    theirs, ours = (Path(os.path.realpath(folder)) for folder in (place.project, project.project))
    if theirs == ours:
        return True
    is_repository = bool(place.repos) or os.path.lexists(theirs / ".git")
    return ours in theirs.parents and not is_repository and not Path.home().resolve().is_relative_to(ours)


def _indexed_sessions(space: Workspace, damage: list[DamagedLine]) -> list[AuditedSession]:
    sessions: dict[str, AuditedSession] = {}
    for part in space.sessions.parts():
        session = sessions.setdefault(part.session, AuditedSession(part.session, part.first, part.last))
        session.first, session.last = min(session.first, part.first), max(session.last, part.last)
        session.turns += part.turns
        session.files.add(part.file)
        session.places.add(part.place)
    damaged = Counter((item.file, damaged_session(item.reason)) for item in damage)
    for session in sessions.values():
        session.damaged_lines = sum(damaged[file, None] + damaged[file, session.id] for file in session.files)
    return sorted(sessions.values(), key=lambda session: (session.last, session.id))


def _may_be_in_scope(file: str, since: str, project: Place | None, sessions: list[AuditedSession], home: Path) -> bool:
    """A file too damaged to yield a turn is reported unless its age or its folder rules it out."""
    try:
        if modified_at(file) < since:
            return False
    except OSError:
        return True
    folder = Path(file).parent
    if not project or folder.parent != (claude_folder(home) / "projects").resolve():
        return True
    names = {Path(known).parent.name for session in sessions for known in session.files}
    names |= {claude_project_folder(home, at).name for at in (project.cwd, project.checkout, project.project) if at}
    return folder.name in names
