"""Which hosts and folders are read on this machine, and widening that."""

import contextlib
import os
from collections.abc import Sequence
from typing import Literal

import msgspec
import tomlkit

from goodcall.config import load_config
from goodcall.errors import GoodcallError, UsageError
from goodcall.hosts import HOSTS
from goodcall.locations import Locations
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.hosts import ALLOW_HOSTS, AllowParams
from goodcall.store.config_file import edit_config
from goodcall.store.consent import Consent, why_not_set_up
from goodcall.store.host_consent import agree_to_hosts
from goodcall.store.ledger import Ledger
from goodcall.transcripts.roots import Root, candidate_roots, hosts_with_transcripts


class HostState(msgspec.Struct):
    host: str
    title: str
    state: Literal["read", "waiting", "absent"]  # absent: it has no transcripts in its own folders
    agreed: str | None  # when
    folders: list[str]


def local_roots(locations: Locations) -> list[Root]:
    return candidate_roots(os.environ, load_config(locations).settings.transcripts.extra_folders)


def host_states(locations: Locations) -> list[HostState]:
    """Goes by the names of files, and opens none."""
    roots, agreed = local_roots(locations), Consent.from_ledger(Ledger(locations.ledger)).hosts
    found = hosts_with_transcripts(roots)
    return [
        HostState(
            name,
            host.title,
            "absent" if name not in found else "read" if name in agreed else "waiting",
            agreed.get(name),
            list(dict.fromkeys(root.path for root in roots if root.host == name and os.path.isdir(root.path))),
        )
        for name, host in HOSTS.items()
    ]


def waiting_hosts(locations: Locations) -> list[HostState]:
    return [host for host in host_states(locations) if host.state == "waiting"]


def allow_hosts(locations: Locations, names: Sequence[str]) -> None:
    """Records consent from now on. A running daemon does it, since it reads the ledger only when it starts."""
    if reason := why_not_set_up(locations):
        raise GoodcallError(reason)
    try:
        call(ALLOW_HOSTS, AllowParams(hosts=tuple(names)))
    except DaemonDownError:
        agree_to_hosts(Ledger(locations.ledger), names)


def add_folders(locations: Locations, folders: Sequence[str]) -> None:
    """Adds to `transcripts.extra_roots`, and has a running daemon read them at once."""
    if missing := [folder for folder in folders if not os.path.isdir(folder)]:
        raise UsageError(f"no such folder: {missing[0]}")
    if reason := why_not_set_up(locations):
        raise GoodcallError(reason)
    known = {os.path.realpath(it) for it in load_config(locations).settings.transcripts.extra_folders}

    def add(document: tomlkit.TOMLDocument) -> None:
        listed = document.setdefault("transcripts", tomlkit.table()).setdefault("extra_roots", tomlkit.array())
        listed.extend(locations.shorten(it) for it in dict.fromkeys(folders) if os.path.realpath(it) not in known)

    edit_config(locations.local_config, add)
    with contextlib.suppress(DaemonDownError):
        call(ALLOW_HOSTS, AllowParams())
