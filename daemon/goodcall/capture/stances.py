"""What the user decided in a session, for its built-in summary."""

from collections.abc import Callable, Iterable, Sequence

from goodcall.capture.dry_run import dry_run
from goodcall.config import load_config
from goodcall.locations import Locations
from goodcall.moments.from_files import DecisionsOnDisk
from goodcall.outline.session.decisions import Stance, Stances, stance_in
from goodcall.outline.session.replies import as_sentence
from goodcall.protocol.sessions import SessionMoment
from goodcall.transcripts.records import Damage
from goodcall.turn import Turn


def detected_stances(turns: Sequence[Turn], locations: Locations, on_damage: Callable[[Damage], None]) -> Stances:
    """Runs the detector, for a transcript that the daemon may never have read."""
    decided = DecisionsOnDisk(locations)
    stances: dict[str, Stance | None] = dict.fromkeys(decided.turned_down(turns))
    undecided = [turn for turn in turns if turn.id not in stances]
    for each in dry_run(undecided, load_config(locations).settings, decided.places, on_damage):
        verdict = each.assessment.verdict
        if verdict in ("capture", "review") and (stance := stance_in(each.turn, verdict == "capture")):
            stances[each.turn.id] = stance
    return stances


def known_stances(turns: Sequence[Turn], locations: Locations, moments: Iterable[SessionMoment]) -> Stances:
    """Takes them from the moments that the daemon has for the session."""
    stances: dict[str, Stance | None] = dict.fromkeys(DecisionsOnDisk(locations).turned_down(turns))
    return stances | {moment.id: stance for moment in moments if (stance := _stance_of(moment))}


def _stance_of(moment: SessionMoment) -> Stance | None:
    if edited := moment.edited:
        return Stance(f"{as_sentence(edited.summary)} {as_sentence(edited.why_it_was_good)}", quoted=False)
    return stance_in(moment.turn, moment.confirmed)
