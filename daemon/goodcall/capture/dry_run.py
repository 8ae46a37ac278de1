"""What capture would make of some turns, with nothing stored."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from goodcall.capture.screen.screen import Screen
from goodcall.capture.second_look import second_look
from goodcall.moments.drafting import draft
from goodcall.moments.entries import main_line
from goodcall.moments.judgment import DETECTOR_FAILED, Assessment
from goodcall.moments.resends import NEAR, among_repeats, rank
from goodcall.privacy.places import Place, Places
from goodcall.privacy.redaction import redact_turn
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import Settings
from goodcall.store.jsonl import Record
from goodcall.transcripts.records import Damage
from goodcall.turn import Turn


@dataclass(frozen=True)
class ScannedTurn:
    turn: Turn
    assessment: Assessment
    entry: Record | None = None  # the main line, if the moment can be worded


def dry_run(
    turns: Iterable[Turn], settings: Settings, places: Places, on_damage: Callable[[Damage], None]
) -> Iterator[ScannedTurn]:
    """A finding for each turn outside the skipped repos, whatever its verdict."""
    placed = ((redact_turn(turn), places.find(turn.cwd, turn.remote)) for turn in turns)
    allowed = ((turn, place) for turn, place in placed if not policy_for(place, settings).skipped)
    with Screen(use_encoder=settings.capture.encoder) as screen:
        for _, together in itertools.groupby(allowed, key=lambda pair: pair[0].session):
            session = sorted(together, key=lambda pair: pair[0].ts)
            for (turn, place), assessment in zip(session, _assess([turn for turn, _ in session], screen), strict=True):
                if assessment.verdict == "failed":
                    on_damage(Damage(turn.file, turn.line, DETECTOR_FAILED))
                yield ScannedTurn(turn, assessment, _entry(turn, place, assessment, settings))


def _assess(turns: list[Turn], screen: Screen) -> Iterator[Assessment]:
    """The verdicts that the daemon has given one session's turns once it has ended."""
    own = screen.assess(turns)
    raised = second_look(turns, own)
    for place, (turn, assessment) in enumerate(zip(turns, own, strict=True)):
        near = slice(max(0, place - NEAR), place + NEAR)
        others = zip(turns[near], own[near], strict=True)
        yield among_repeats(turn, assessment, others) if rank(assessment.verdict) else raised.get(turn.id, assessment)


def _entry(turn: Turn, place: Place, assessment: Assessment, settings: Settings) -> Record | None:
    is_moment = assessment.verdict in ("capture", "review")
    if not (is_moment and (wording := draft(turn, place, settings))):
        return None
    return main_line(turn, place, assessment.category, wording, anonymized=policy_for(place, settings).anonymized)
