"""Which repository a folder belongs to, read from git's own files. No program runs, whatever a transcript names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from goodcall.repo_names import repo_name

LONGEST_PATH = 4096

_MAX_GIT_FILE_BYTES = 1024 * 1024
_SECTION = re.compile(r'\[\s*+(\w++)(?:\s+"([^"]*)")?[^\]]*\]')
_URL = re.compile(r'url\s*=\s*"?([^"\s]+)', re.IGNORECASE)


class Place(msgspec.Struct, frozen=True):
    """Where a turn was typed. All fields are empty if the host recorded no folder."""

    cwd: str | None = None
    checkout: str | None = None  # the top of the work tree, or `cwd` outside one
    project: str | None = None  # the main checkout, which all of a repository's worktrees share
    repos: tuple[str, ...] = ()  # `owner/repo` for each remote, origin first

    @property
    def repo(self) -> str | None:
        return self.repos[0] if self.repos else None


class Places:
    """Finds places, and remembers them for when their folders are gone."""

    def __init__(self, remembered: Iterable[Place] = ()) -> None:
        self._by_checkout = {place.checkout: place for place in remembered if place.checkout}

    def find(self, cwd: str | None, remote: str | None = None) -> Place:
        recorded = repo_name(remote) if remote else None
        place = self._place_of(cwd) if cwd else Place()
        if recorded and recorded not in place.repos:
            place = msgspec.structs.replace(place, repos=(*place.repos, recorded))
        if place.checkout and (place.repos or place.project != place.checkout):
            self._by_checkout[place.checkout] = place
        return place

    def _place_of(self, cwd: str) -> Place:
        if is_findable(cwd):
            for folder in map(str, (Path(cwd), *Path(cwd).parents)):
                if place := _read_checkout(folder) or self._by_checkout.get(folder):
                    return msgspec.structs.replace(place, cwd=cwd)
        return Place(cwd, cwd, cwd)


def is_findable(folder: str) -> bool:
    """Whether a recorded folder could be on this machine's disk."""
    return os.path.isabs(folder) and "\0" not in folder and len(folder) <= LONGEST_PATH


def on_disk(path: str) -> bytes:
    """The hosts name folders in UTF-8, whatever locale the daemon was started in."""
    return path.encode(errors="replace")


def _read_checkout(folder: str) -> Place | None:
    git_dir = os.path.join(folder, ".git")
    if not os.path.isdir(on_disk(git_dir)):
        pointer = _read_text(git_dir)
        if not pointer.startswith("gitdir:"):
            return None
        git_dir = os.path.join(folder, pointer.removeprefix("gitdir:").strip())
    common_dir = _read_text(os.path.join(git_dir, "commondir")).strip()
    git_dir = os.path.normpath(os.path.join(git_dir, common_dir))
    config = _read_text(os.path.join(git_dir, "config"))
    if not config:
        return None
    project = git_dir.removesuffix("/.git") if common_dir else folder
    return Place(folder, folder, project, _repos_in(config))


def _repos_in(config: str) -> tuple[str, ...]:
    found: list[tuple[str, str]] = []
    remote = None
    for line in map(str.strip, config.split("\n")):
        if section := _SECTION.match(line):
            remote = section[2] if section[1].lower() == "remote" else None
        elif remote and (url := _URL.match(line)) and (name := repo_name(url[1])):
            found.append((remote, name))
    return tuple(dict.fromkeys(name for _, name in sorted(found, key=lambda pair: pair[0] != "origin")))


def _read_text(path: str) -> str:
    try:
        if not os.path.isfile(on_disk(path)):  # opening a pipe would block
            return ""
        with open(on_disk(path), encoding="utf-8", errors="replace") as file:
            return file.read(_MAX_GIT_FILE_BYTES)
    except OSError:
        return ""
