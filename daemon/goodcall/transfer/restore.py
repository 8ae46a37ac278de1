"""Merges an archive into this machine's state. Every step can be repeated, so after a crash it is simply run again."""

from collections.abc import Iterator
from pathlib import Path

from goodcall.capture.judge.verdicts import ModelVerdicts
from goodcall.config import LiveConfig
from goodcall.evidence.forget import finish_forgetting
from goodcall.evidence.forget_plan import audit_quotes
from goodcall.locations import Locations
from goodcall.markup import unescaped
from goodcall.moments.agent_text import SIDECAR_FIELDS, without_agent_text
from goodcall.moments.entries import moment_from_lines
from goodcall.moments.moment import Moment
from goodcall.moments.outcome_copies import without_outcome
from goodcall.moments.restoring import restore_decisions, restore_from_backup
from goodcall.moments.settling import settle
from goodcall.moments.workspace import Workspace
from goodcall.privacy.quotations import Passages
from goodcall.protocol.transfer import Restored
from goodcall.store.files import read_bytes, rewrite
from goodcall.store.jsonl import Record
from goodcall.store.stores import revision
from goodcall.store.turn_index import IndexedTurn
from goodcall.style.knowledge import find_knowledge
from goodcall.transfer import archive
from goodcall.transfer.decisions import erase_what_they_kept_out, merge_events, merge_rules
from goodcall.transfer.unpacked import Unpacked, unpacked


def restore(space: Workspace, source: Path) -> Restored:
    """Raises DamagedArchiveError before anything is changed."""
    with space.stores.locked():
        with archive.scratch_folder(space.locations) as folder, unpacked(source, folder, space.config) as theirs:
            settle(space)
            done = Restored(file=str(source), created=theirs.manifest.created, rules=merge_rules(space, theirs))
            with space.db.transaction():  # so that nothing is read in between
                done.erased_turns = erase_what_they_kept_out(space, theirs)
                done.decisions = merge_events(space, theirs)
            merge = _Merge(space, theirs)
            done.withheld_turns = len(merge.refused)
            done.entries = merge.lines()
            done.turns = merge.index()
            done.files, done.set_aside = merge.files()
        restore_decisions(space)
        settle(space)
        finish_forgetting(space)
    return done


def check_archive(source: Path, locations: Locations, config: LiveConfig) -> None:
    """Raises DamagedArchiveError if `restore` would."""
    with archive.scratch_folder(locations) as folder, unpacked(source, folder, config):
        pass


class _Merge:
    """The archive's text, less what this machine keeps out."""

    def __init__(self, space: Workspace, theirs: Unpacked) -> None:
        self._space, self._theirs = space, theirs
        self.refused: dict[str, str] = {}  # each one's text, by id
        self._after_refused = set(space.forgotten.quoting)  # the agent may have repeated one in these
        may_keep = space.admission.rule()
        for session in theirs.sessions:
            has_refused = False
            for item in theirs.turns.of_session(session):
                if not may_keep(item):
                    self.refused[item.turn.id], has_refused = item.turn.text, True
                elif has_refused:
                    self._after_refused.add(item.turn.id)

    def lines(self) -> int:
        """Adds the lines that the stores lack, and takes a main line with a higher `rev`. Returns the new entries."""
        main, sidecar, theirs = self._space.stores.main, self._space.stores.sidecar, self._theirs
        wanted = [id for id in {**theirs.sidecar, **theirs.main} if self._is_wanted(id)]
        new = sum(id not in main and id not in sidecar for id in wanted)
        ours = main.entries()
        newer = {id for id in wanted if id in ours and revision(theirs.main.get(id, {})) > revision(ours[id])}
        if newer:
            main.revise(lambda line: _replaced(line, ours, theirs.main) if line["id"] in newer else line)
        for id in wanted:
            if line := theirs.sidecar.get(id):
                left_out = SIDECAR_FIELDS if id in self._after_refused else ()
                sidecar.add({field: value for field, value in without_outcome(line).items() if field not in left_out})
            if line := theirs.main.get(id):
                main.add(line)
        return new

    def index(self) -> int:
        """Adds the turns, their moments and the model's verdicts. Returns how many turns were new."""
        space, theirs, verdicts = self._space, self._theirs, ModelVerdicts(self._space)
        lines = space.stores.main.entries()
        verdicts.restore()
        with space.db.transaction():  # or a turn would be screened, and its moment made afresh, before that is in
            before = space.turns.counts()["turns"]
            present = set(space.admission.take_back(self._turns()))
            for session in theirs.sessions:
                for moment in theirs.moments.of_session(session):
                    if moment.id in present and not space.is_turned_down(moment.id):
                        self._merge_moment(moment, lines.get(moment.id))
            for id in present & theirs.verdicts.keys():
                if not verdicts.get(id):
                    verdicts.record(theirs.verdicts[id])
            return space.turns.counts()["turns"] - before

    def files(self) -> tuple[int, list[str]]:
        """Adds the audits and knowledge files that quote no refused turn. Returns how many, and those set aside."""
        space, passages = self._space, Passages(self.refused.values())
        knowledge = find_knowledge(space.config.current(), space.locations).folder
        copies = {
            space.locations.audits / Path(name).name: path
            for name, path in self._theirs.files_in(archive.AUDITS).items()
            if not audit_quotes(path, set(self.refused), passages)
        }
        for name, path in self._theirs.files_in(archive.KNOWLEDGE).items():
            if not passages.are_quoted_in(unescaped(read_bytes(path).decode(errors="replace"))):
                copies[knowledge / name] = path
        added, set_aside = 0, []
        for target, path in copies.items():
            content = read_bytes(path)
            if not target.exists():
                added += _write(target, content)
            elif content not in read_bytes(target) and target.parent != space.locations.audits:
                beside = target.with_name(f"{target.stem}.from-backup{target.suffix}")
                _write(beside, content)
                set_aside.append(str(beside))
        return added, set_aside

    def _is_wanted(self, id: str) -> bool:
        """Whether this entry may be in the stores: not forgotten or dropped here, nor stored under a replay's id."""
        space = self._space
        if id in space.forgotten.ids or id in space.decisions.dropped_on_purpose:
            return False
        moment = moment_from_lines(self._theirs.sidecar.get(id, {}), None)
        if moment is None:
            return True
        twin = space.turns.find_id(id, moment.turn.replay_key)
        is_double = twin is not None and twin != id and twin in space.stores.sidecar
        return not (is_double or space.forgotten.covers(IndexedTurn(moment.turn, moment.place, live=False)))

    def _turns(self) -> Iterator[IndexedTurn]:
        """All count as history here, so that none is captured or sent to a model unasked."""
        for session in self._theirs.sessions:
            for item in self._theirs.turns.of_session(session):
                turn = without_agent_text(item.turn) if item.turn.id in self._after_refused else item.turn
                yield IndexedTurn(turn, item.place, live=False)

    def _merge_moment(self, theirs: Moment, line: Record | None) -> None:
        restore_from_backup(self._space, theirs.untitled() if theirs.id in self._after_refused else theirs, line)


def _replaced(line: Record, ours: dict[str, Record], theirs: dict[str, Record]) -> Record | None:
    """Their line in place of our latest. An older one of ours goes, with the words that were edited out."""
    return theirs[line["id"]] if revision(line) == revision(ours[line["id"]]) else None


def _write(path: Path, content: bytes) -> bool:
    return rewrite(path, lambda _: content)
