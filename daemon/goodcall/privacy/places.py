"""Which repository a folder belongs to, read from git's own files. No program runs, whatever a transcript names."""

import errno
import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from goodcall.privacy.disk import promptly
from goodcall.repo_names import repo_address, repo_name

LONGEST_PATH = 4096

_MAX_GIT_FILE_BYTES = 1024 * 1024
_SECTION = re.compile(r'\[\s*+(\w++)(?:\s+"([^"]*)")?[^\]]*\]')
_URL = re.compile(r'url\s*=\s*"?([^"\s]+)', re.IGNORECASE)
_ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP)


class Place(msgspec.Struct, frozen=True, omit_defaults=True):
    """Where a turn was typed. All fields are empty if the host recorded no folder."""

    # The index looks a place up by its JSON. A factory makes these four always appear there, as they did at first.
    cwd: str | None = msgspec.field(default_factory=lambda: None)
    checkout: str | None = msgspec.field(default_factory=lambda: None)  # the top of the work tree, or `cwd` outside one
    project: str | None = msgspec.field(default_factory=lambda: None)  # the main checkout, shared by all its worktrees
    repos: tuple[str, ...] = msgspec.field(default_factory=lambda: ())  # `owner/repo` for each remote, origin first
    addresses: tuple[str, ...] = ()  # `host/owner/repo` for the same, and then for the checkouts around this one
    unreadable: str | None = None  # why its repo cannot be told

    @property
    def repo(self) -> str | None:
        return self.repos[0] if self.repos else None

    @property
    def is_worth_remembering(self) -> bool:
        """Whether it says more than its folder's name does."""
        return not self.unreadable and bool(self.repos or self.addresses or self.project != self.checkout)


class Places:
    """Finds places, and remembers them for when their folders are gone."""

    def __init__(self, remembered: Iterable[Place] = ()) -> None:
        self._by_checkout = {place.checkout: place for place in remembered if place.checkout}

    def find(self, cwd: str | None, remote: str | None = None) -> Place:
        place = self._place_of(cwd) if cwd else Place()
        if remote and (recorded := repo_name(remote)) and (address := repo_address(remote)):
            repos, addresses = _distinct([*place.repos, recorded]), _distinct([*place.addresses, address])
            place = replace(place, repos=repos, addresses=addresses, unreadable=None)
        if place.checkout and place.is_worth_remembering:
            self._by_checkout[place.checkout] = place
        return place

    def _place_of(self, cwd: str) -> Place:
        if not is_findable(cwd):
            return Place(cwd, cwd, cwd)
        folders = [str(folder) for folder in (Path(cwd), *Path(cwd).parents)]
        try:
            read, failure = promptly(cwd, lambda: _read_checkouts(folders))
        except TimeoutError as error:
            read, failure = {}, error.strerror
        found = [place for folder in folders if (place := read.get(folder) or self._by_checkout.get(folder))]
        place = found[0] if found else Place(cwd, cwd, cwd)
        # A repository of dotfiles in the home folder does not own every project there.
        around = [outer.addresses for outer in found[1:] if outer.checkout != os.path.expanduser("~")]
        addresses = _distinct(address for each in (place.addresses, *around) for address in each)
        is_remembered = place.checkout not in read and place.checkout in self._by_checkout
        return replace(place, cwd=cwd, addresses=addresses, unreadable=None if is_remembered else failure)


def is_findable(folder: str) -> bool:
    """Whether a recorded folder could be on this machine's disk."""
    return os.path.isabs(folder) and "\0" not in folder and len(folder) <= LONGEST_PATH


def on_disk(path: str) -> bytes:
    """The hosts name folders in UTF-8, whatever locale the daemon was started in."""
    return path.encode(errors="replace")


def _distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))


def _read_checkouts(folders: list[str]) -> tuple[dict[str, Place], str | None]:
    """The checkouts among `folders`, and why one that might be a checkout could not be read."""
    found, failure = {}, None
    for folder in folders:
        try:
            if place := _read_checkout(folder):
                found[folder] = place
        except OSError as error:
            failure = failure or error.strerror or "it cannot be read"
    return found, failure


def _read_checkout(folder: str) -> Place | None:
    git_dir = os.path.join(folder, ".git")
    if not stat.S_ISDIR(_mode(git_dir)):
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
    urls = [url for _, url in sorted(_remotes_in(config), key=lambda remote: remote[0] != "origin")]
    return Place(folder, folder, project, _distinct(map(repo_name, urls)), _distinct(map(repo_address, urls)))


def _remotes_in(config: str) -> Iterator[tuple[str, str]]:
    """Each remote's name and URL."""
    remote = None
    for line in map(str.strip, config.split("\n")):
        if section := _SECTION.match(line):
            remote = section[2] if section[1].lower() == "remote" else None
        elif remote and (url := _URL.match(line)):
            yield remote, url[1]


def _mode(path: str) -> int:
    """Returns the file's mode, or 0 if nothing is there. Raises OSError if that cannot be told."""
    try:
        return 0 if "\0" in path else os.stat(on_disk(path)).st_mode
    except OSError as error:
        if error.errno in _ABSENT:
            return 0
        raise


def _read_text(path: str) -> str:
    """Returns the file's text, which is empty if nothing is there. Raises OSError."""
    mode = _mode(path)
    if not mode or stat.S_ISDIR(mode):
        return ""
    if not stat.S_ISREG(mode):  # opening a pipe would block
        raise OSError(errno.EINVAL, f"{os.path.basename(path)} is not a regular file")
    with open(on_disk(path), encoding="utf-8", errors="replace") as file:
        return file.read(_MAX_GIT_FILE_BYTES)
