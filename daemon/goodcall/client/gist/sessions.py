"""A session's activity and decisions: from one transcript, or from what the daemon knows."""

import os
from collections.abc import Callable
from dataclasses import dataclass

from goodcall.capture.dry_run import dry_run
from goodcall.client.folders import working_folder
from goodcall.client.transcript_input import DamageReport
from goodcall.config import load_config
from goodcall.console.output import warn
from goodcall.errors import GoodcallError, UsageError
from goodcall.locations import locate
from goodcall.moments.decisions import Decisions
from goodcall.moments.forgotten import Forgotten
from goodcall.outline.session.decisions import Stance, Stances, stance_in
from goodcall.outline.session.replies import as_sentence
from goodcall.privacy.places import Places
from goodcall.protocol.calls import call
from goodcall.protocol.sessions import SESSION, SessionMoment, SessionParams
from goodcall.store.known_places import protected_places
from goodcall.store.ledger import Ledger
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
    return SessionRecord(None, activity, lambda: _detected(activity, damage))


def _detected(activity: list[Activity], damage: DamageReport) -> Stances:
    locations = locate()
    ledger = Ledger(locations.ledger)
    stances = _left_out(activity, ledger)
    undecided = (item for item in activity if isinstance(item, Turn) and item.id not in stances)
    for each in dry_run(undecided, load_config(locations).settings, Places(protected_places(ledger)), damage):
        verdict = each.assessment.verdict
        if verdict in ("capture", "review") and (stance := stance_in(each.turn, verdict == "capture")):
            stances[each.turn.id] = stance
    return stances


def read_known_session(prefix: str | None, damage: DamageReport) -> SessionRecord:
    session = call(SESSION, SessionParams(session=prefix) if prefix else SessionParams(folder=working_folder()))
    files = [file for file in session.files if os.path.exists(file)]
    if not files:
        warn("this session's transcript is gone, so only its decisions are left")
    activity = _read(files, damage, session.id)
    stances = {moment.id: stance for moment in session.moments if (stance := _decided(moment))}
    return SessionRecord(session.id, activity, lambda: _left_out(activity, Ledger(locate().ledger)) | stances)


def _left_out(activity: list[Activity], ledger: Ledger) -> dict[str, Stance | None]:
    dropped = Decisions(ledger).dropped | Forgotten(ledger).ids
    ids = (item.id for item in activity if isinstance(item, Turn))
    return dict.fromkeys(id for id in ids if id in dropped)


def _read(files: list[str], damage: Callable[[Damage], None], session: str | None = None) -> list[Activity]:
    try:
        return read_session(files, damage, session)
    except OSError as error:
        raise GoodcallError(f"cannot read {error.filename or files[0]}: {error.strerror}") from None


def _decided(moment: SessionMoment) -> Stance | None:
    if edited := moment.edited:
        return Stance(f"{as_sentence(edited.summary)} {as_sentence(edited.why_it_was_good)}", quoted=False)
    return stance_in(moment.turn, moment.confirmed)
