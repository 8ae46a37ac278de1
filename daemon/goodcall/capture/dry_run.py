"""What capture would make of some turns, with nothing stored."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from goodcall.capture.screen import Screen
from goodcall.moments.drafting import draft
from goodcall.moments.entries import main_line
from goodcall.moments.judgment import DETECTOR_FAILED, Assessment
from goodcall.moments.resends import as_resend, is_resend
from goodcall.privacy.places import Place, Places
from goodcall.privacy.redaction import redact_turn
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.jsonl import Record
from goodcall.transcripts.records import Damage
from goodcall.turn import Turn

_BATCH = 64


@dataclass(frozen=True)
class Finding:
    turn: Turn
    assessment: Assessment
    entry: Record | None = None  # the main line, if the moment can be worded


def dry_run(
    turns: Iterable[Turn], settings: Settings, places: Places, on_damage: Callable[[Damage], None]
) -> Iterator[Finding]:
    """A finding for each turn outside the skipped repos, whatever its verdict."""
    placed = ((redact_turn(turn), places.find(turn.cwd, turn.remote)) for turn in turns)
    allowed = ((turn, place) for turn, place in placed if not policy_for(place, settings).skipped)
    last_capture: Turn | None = None
    with Screen(use_encoder=settings.capture.encoder) as screen:
        while batch := list(itertools.islice(allowed, _BATCH)):
            for (turn, place), assessment in zip(batch, screen.assess([turn for turn, _ in batch]), strict=True):
                if assessment.verdict == "capture" and last_capture and is_resend(turn, last_capture):
                    assessment = as_resend(assessment)
                elif assessment.verdict == "capture":
                    last_capture = turn
                elif assessment.verdict == "failed":
                    on_damage(Damage(turn.file, turn.line, DETECTOR_FAILED))
                yield Finding(turn, assessment, _entry(turn, place, assessment, settings))


def _entry(turn: Turn, place: Place, assessment: Assessment, settings: Settings) -> Record | None:
    is_moment = assessment.verdict in ("capture", "review")
    if not (is_moment and (wording := draft(turn, place, settings))):
        return None
    return main_line(turn, place, assessment.category, wording, anonymized=policy_for(place, settings).anonymized)
