"""The stores' lines in the shapes that we list, and a quick reader that tells damage from other tools' lines."""

import datetime
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, Generic, TypeVar

import msgspec

from goodcall.moments.judgment import Wording
from goodcall.moments.titles import title_of
from goodcall.privacy.places import Place
from goodcall.protocol.evidence import Entry, TranscriptLine
from goodcall.store.files import explaining
from goodcall.store.jsonl import decode_line
from goodcall.store.stores import STORE_VERSION, is_entry
from goodcall.transcripts.records import Damage
from goodcall.turn import AgentMove, Span, Turn

_CONFLICT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
_BOM = b"\xef\xbb\xbf"

Version = Annotated[int, msgspec.Meta(ge=STORE_VERSION, le=STORE_VERSION)]


class MainLine(msgspec.Struct, kw_only=True, omit_defaults=True, gc=False):
    """Only the fields that we know to be shareable."""

    v: Version
    id: str
    rev: int = 0
    date: datetime.date
    category: str
    summary: str
    user_signal: str | None = None
    agent_context: str | None = None
    why_it_was_good: str
    anonymized: bool
    repo: str | None = None

    @property
    def texts(self) -> list[str | None]:
        return [self.summary, self.user_signal, self.agent_context, self.why_it_was_good, self.repo]


class SidecarLine(msgspec.Struct, kw_only=True, gc=False):
    v: Version
    id: str
    rev: int = 0
    ts: datetime.datetime
    session: TranscriptLine
    cwd: str | None = None
    branch: str | None = None
    repo: str | None = None
    project: str | None = None
    category: str
    user_verbatim: str
    agent_verbatim: str | None = None
    agent_actions: tuple[str, ...] = ()
    pastes: tuple[Span, ...] = ()
    source: str
    model_title: object = msgspec.field(default=None, name="title")  # another tool may have put anything there

    @property
    def date(self) -> datetime.date:
        return self.ts.date()

    @property
    def texts(self) -> list[str | None]:
        return [self._given_title, self.user_verbatim, self.agent_verbatim, self.repo, self.branch]

    @property
    def own_words(self) -> str:
        return self._turn.own_words

    @property
    def title(self) -> str:
        return self._given_title or title_of(self._turn)

    @property
    def _given_title(self) -> str | None:
        return self.model_title if isinstance(self.model_title, str) else None

    @property
    def _turn(self) -> Turn:
        text, ts, agent = self.user_verbatim, self.ts.isoformat(), AgentMove(self.agent_verbatim or "")
        return Turn(id=self.id, host="", session="", file="", line=0, ts=ts, text=text, pastes=self.pastes, agent=agent)


def wording_text(title: str | None, wording: Wording | MainLine | Entry | None) -> str:
    """Joins the prose in which a search looks."""
    fields = (wording.summary, wording.why_it_was_good, wording.user_signal, wording.agent_context) if wording else ()
    return "\n".join(filter(None, (title, *fields)))


def place_of_line(cwd: str | None, project: str | None, repo: str | None) -> Place:
    return Place(cwd, project or cwd, project or cwd, (repo,) if repo else ())


_Line = TypeVar("_Line", MainLine, SidecarLine)


class StoreReader(Generic[_Line]):
    """One store as it was when opened: a rewrite makes a new file, and later appends are not read."""

    def __init__(self, path: Path, shape: type[_Line]) -> None:
        self.damage: list[Damage] = []
        self._path = path
        self._shape: type[_Line] = shape
        self._decoder: msgspec.json.Decoder[_Line] = msgspec.json.Decoder(shape)
        self._file: BinaryIO | None = None
        self._size = 0
        with explaining("read", path):
            try:
                self._file = path.open("rb")
                self._size = self._file.seek(0, 2)
            except FileNotFoundError:
                pass

    def close(self) -> None:
        if self._file:
            self._file.close()

    def scan(self) -> Iterator[tuple[int, _Line]]:
        """Each of our lines with its offset. What cannot be read is noted in `damage`."""
        if self._file is None:
            return
        with explaining("read", self._path):
            offset = self._file.seek(0)
            for number, data in enumerate(self._file, 1):
                if offset >= self._size:
                    return
                line = self._parse(data)
                if isinstance(line, str):
                    self.damage.append(Damage(str(self._path), number, line))
                elif line:
                    yield offset, line
                offset += len(data)

    def at(self, offset: int | None) -> _Line | None:
        if offset is None or self._file is None:
            return None
        with explaining("read", self._path):
            self._file.seek(offset)
            line = self._parse(self._file.readline())
        return None if isinstance(line, str) else line

    def _parse(self, data: bytes) -> _Line | str | None:
        """Our line, the reason that it is damaged, or None for a blank line or another tool's."""
        data = data.removeprefix(_BOM)
        try:
            return self._decoder.decode(data)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            record = decode_line(data)
            if record is None:
                reason = "a git conflict marker" if data.startswith(_CONFLICT_MARKERS) else "not a JSON object"
                return reason if data.strip() else None
            if is_entry(record):
                return f"not an entry that this version can read: {error}"
            is_newer = (
                isinstance(record.get("v"), int) and record["v"] > STORE_VERSION and {"id", "category"} <= record.keys()
            )
            return "written by a newer goodcall" if is_newer else None
