"""The archive: a zip file with a manifest that lists every other member."""

import contextlib
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

import msgspec

from goodcall.errors import GoodcallError, UsageError
from goodcall.locations import Locations
from goodcall.store.files import explaining, make_private_folder, replacing

ARCHIVE_VERSION = 1
MAIN, SIDECAR, INDEX = "entries.jsonl", "sidecar.jsonl", "index.db"
LEDGER, KEPT_OUT, VERDICTS = "ledger.jsonl", "kept-out.jsonl", "model-verdicts.jsonl"
AUDITS, KNOWLEDGE = "audits", "knowledge"
PROTECTIVE_KEYS = ("skip_repos", "offline_repos", "anonymize", "never_mention")

_MANIFEST = "goodcall-backup.json"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, msgspec.DecodeError)


class DamagedArchiveError(GoodcallError):
    code = "damaged_archive"

    def __init__(self, archive: Path, reason: str) -> None:
        super().__init__(f"{archive} is damaged, or is no goodcall backup: {reason}. Nothing was changed.")


class _Versioned(msgspec.Struct):
    v: int


class Manifest(_Versioned):
    created: str
    members: list[str]
    rules: dict[str, list[str]]  # the settings in PROTECTIVE_KEYS


@contextlib.contextmanager
def scratch_folder(locations: Locations) -> Iterator[Path]:
    """A private folder for one backup or restore at a time. What a crash leaves, the next start deletes."""
    shutil.rmtree(locations.scratch, ignore_errors=True)
    make_private_folder(locations.scratch)
    try:
        yield locations.scratch
    finally:
        shutil.rmtree(locations.scratch, ignore_errors=True)


def is_archive(path: Path) -> bool:
    with contextlib.suppress(OSError, *_ZIP_ERRORS), zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()
    return False


def pack(target: Path, manifest: Manifest, members: Mapping[str, Path]) -> None:
    """Replaces `target` whole or not at all. Only its owner can read it."""
    with (
        explaining("write", target),
        replacing(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
        for name, path in members.items():
            archive.write(path, name)


def unpack(source: Path, folder: Path) -> Manifest:
    """Extracts every member, checking each against its checksum. Raises DamagedArchiveError."""
    if not source.is_file():
        raise UsageError(f"no such file: {source}")
    with explaining("unpack", source):
        try:
            with zipfile.ZipFile(source) as archive:
                listing = archive.read(_MANIFEST)
                if msgspec.json.decode(listing, type=_Versioned).v > ARCHIVE_VERSION:
                    raise GoodcallError(f"{source} was written by a newer goodcall. Upgrade goodcall.")
                manifest = msgspec.json.decode(listing, type=Manifest)
                for name in {*manifest.members, MAIN, SIDECAR, INDEX, LEDGER, KEPT_OUT, VERDICTS}:
                    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                        raise DamagedArchiveError(source, "a member's name leads out of the archive")
                    archive.extract(name, folder)
        except _ZIP_ERRORS as error:
            reason = "a part is missing" if isinstance(error, KeyError) else "it does not unpack"
            raise DamagedArchiveError(source, reason) from None
    return manifest
