"""A session's activity and decisions: from one transcript, or from what the daemon knows."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from goodcall.capture.stances import detected_stances, known_stances
from goodcall.client.folders import working_folder
from goodcall.client.transcript_input import DamageReport
from goodcall.console.output import warn
from goodcall.errors import GoodcallError, UsageError
from goodcall.locations import locate
from goodcall.outline.session.decisions import Stances
from goodcall.protocol.calls import call
from goodcall.protocol.sessions import SESSION, SessionParams
from goodcall.transcripts.activity import Activity, read_session
from goodcall.transcripts.read import read_turns
from goodcall.transcripts.records import Damage
from goodcall.turn import Turn


@dataclass(frozen=True)
class SessionRecord:
    id: str | None  # if the daemon knows it
    activity: list[Activity]
    stances: Callable[[], Stances]  # may run the detector, which a model's summary does not need


def read_transcript(path: str, damage: DamageReport) -> SessionRecord:
    if not os.path.isfile(path):
        raise UsageError(f"{path} is a folder; name one transcript" if os.path.isdir(path) else f"no such file: {path}")
    found: list[Damage] = []
    activity = _read([os.path.abspath(path)], found.append)
    if activity:
        for fault in found:
            damage(fault)
    else:
        list(read_turns([path], damage))  # this reader also tells a file that is no transcript at all
    return SessionRecord(None, activity, lambda: detected_stances(_turns(activity), locate(), damage))


def read_known_session(prefix: str | None, damage: DamageReport) -> SessionRecord:
    session = call(SESSION, SessionParams(session=prefix) if prefix else SessionParams(folder=working_folder()))
    files = [file for file in session.files if os.path.exists(file)]
    if not files:
        warn("this session's transcript is gone, so only its decisions are left")
    activity = _read(files, damage, session.id)
    return SessionRecord(session.id, activity, lambda: known_stances(_turns(activity), locate(), session.moments))


def _turns(activity: list[Activity]) -> list[Turn]:
    return [item for item in activity if isinstance(item, Turn)]


def _read(files: list[str], damage: Callable[[Damage], None], session: str | None = None) -> list[Activity]:
    try:
        return read_session(files, damage, session)
    except OSError as error:
        raise GoodcallError(f"cannot read {error.filename or files[0]}: {error.strerror}") from None
