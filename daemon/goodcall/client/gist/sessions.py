"""A session's activity and decisions: from one transcript, or from what the daemon knows."""

import os
import re
from collections.abc import Callable
from itertools import pairwise

from goodcall.capture.dry_run import dry_run
from goodcall.client.folders import working_folder
from goodcall.client.transcript_input import DamageReport
from goodcall.config import load_config
from goodcall.console.output import warn
from goodcall.errors import GoodcallError, UsageError
from goodcall.locations import locate
from goodcall.moments.decisions import dropped_ids
from goodcall.moments.spans import mark_spans, sentences
from goodcall.outline.session.replies import as_sentence
from goodcall.outline.session.summary import Decision
from goodcall.privacy.places import Places
from goodcall.protocol.calls import call
from goodcall.protocol.sessions import SESSION, SessionMoment, SessionParams
from goodcall.store.known_places import protected_places
from goodcall.store.ledger import Ledger
from goodcall.transcripts.activity import Activity, read_session
from goodcall.transcripts.read import read_turns
from goodcall.transcripts.records import Damage
from goodcall.turn import Turn

_SHORT_TURN = 240
_GIVES_REASON = re.compile(r"(?i)\b(?:because|since|otherwise|so that|given that|to avoid|to prevent)\b")


def read_transcript(path: str, damage: DamageReport) -> tuple[list[Activity], list[Decision]]:
    if not os.path.isfile(path):
        raise UsageError(f"{path} is a folder; name one transcript" if os.path.isdir(path) else f"no such file: {path}")
    found: list[Damage] = []
    activity = _read([os.path.abspath(path)], found.append)
    if activity:
        for each in found:
            damage(each)
    else:
        list(read_turns([path], damage))  # this reader also tells a file that is no transcript at all
    locations = locate()
    ledger = Ledger(locations.ledger)
    dropped = dropped_ids(ledger)
    turns = (item for item in activity if isinstance(item, Turn))
    undecided = (turn for turn in turns if not (turn.id in dropped or ledger.names("forget", turn.id)))
    findings = dry_run(undecided, load_config(locations).settings, Places(protected_places(ledger)), damage)
    moments = [(each.turn, each.assessment.verdict) for each in findings]
    decisions = (_said(turn, verdict == "capture") for turn, verdict in moments if verdict in ("capture", "review"))
    return activity, list(filter(None, decisions))


def read_known_session(prefix: str | None, damage: DamageReport) -> tuple[list[Activity], list[Decision]]:
    session = call(SESSION, SessionParams(session=prefix) if prefix else SessionParams(folder=working_folder()))
    files = [file for file in session.files if os.path.exists(file)]
    if not files:
        warn("this session's transcript is gone, so only its decisions are left")
    return _read(files, damage), list(filter(None, map(_decided, session.moments)))


def _read(files: list[str], damage: Callable[[Damage], None]) -> list[Activity]:
    try:
        return read_session(files, damage)
    except OSError as error:
        raise GoodcallError(f"cannot read {error.filename or files[0]}: {error.strerror}") from None


def _decided(moment: SessionMoment) -> Decision | None:
    if edited := moment.edited:
        return Decision(f"{as_sentence(edited.summary)} {as_sentence(edited.why_it_was_good)}", quoted=False)
    return _said(moment.turn, moment.confirmed)


def _said(turn: Turn, confirmed: bool) -> Decision | None:
    """Whole sentences, since a clause alone can mislead. A mere candidate counts only if it gives a reason."""
    spans = mark_spans(turn)
    marked = [span for span in (spans.decision, spans.reason) if span]
    chosen = [(start, end) for start, end in sentences(turn) if any(start < b and a < end for a, b in marked)]
    words = turn.own_words
    if len(words) > _SHORT_TURN and chosen:
        words = turn.text[slice(*chosen[0])]
        for (_, previous_end), (start, end) in pairwise(chosen):
            words += (" […] " if turn.text[previous_end:start].strip() else " ") + turn.text[start:end]
    return Decision(words) if confirmed or _GIVES_REASON.search(words) else None
