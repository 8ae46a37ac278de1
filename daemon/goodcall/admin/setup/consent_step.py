"""Says what goodcall reads and keeps, asks once, and records the answer."""

import dataclasses
import os
from pathlib import Path

import tomlkit

from goodcall.console.output import say
from goodcall.console.prompts import ask, choose
from goodcall.errors import ConfigError
from goodcall.hosts import HOSTS
from goodcall.locations import Locations
from goodcall.paths import STORE_NAME
from goodcall.store.config_file import edit_config
from goodcall.store.consent import Agreed
from goodcall.store.files import explaining, make_private_folder, rewrite
from goodcall.store.ledger import Ledger
from goodcall.transcripts.roots import Root

_NEW_CONFIG = b"""\
# goodcall's shared settings. This file may be synced along with the store.
# Repo rules take owner/repo names or folder globs: skip_repos, anonymize, plain_repos, offline_repos.
# `goodcall repos` edits them, and config.example.toml explains every setting.
"""


def explain(locations: Locations, roots: list[Root]) -> None:
    short = locations.shorten
    found = [f"  {short(root.path)} ({root.host})" for root in roots if os.path.isdir(root.path)]
    say("goodcall reads your coding agents' transcripts as they are written:")
    say("\n".join(found) or "  none yet; those that `goodcall hosts` lists are found when they appear")
    say("It keeps, with secrets redacted:")
    say(f"  {short(locations.store)}\n      your good calls, paraphrased and anonymized: made to be shared")
    say(f"  {short(locations.sidecar)}\n      the same moments in your own words: private")
    say(
        f"  {short(locations.state_dir)}/\n      all you typed, with the agent's words just before, for a year: private"
    )
    say("Setup downloads a 23 MB sentence encoder.\nNo text leaves this machine unless you choose a model.\n")


def ask_consent(locations: Locations) -> Locations | None:
    """The places that the user agreed to; None for a no."""
    store, sidecar = (locations.shorten(path.parent) for path in (locations.store, locations.sidecar))
    question = f"Set up judgment evidence store at {store}/ + {sidecar}/? (yes / customize paths / no)"
    answer = choose(question, ("yes", "customize paths", "no"))
    if answer == "no":
        return None
    return locations if answer == "yes" else _customize(locations)


def decline(locations: Locations) -> None:
    rewrite(locations.tombstone, lambda old: old)


def create_folders(locations: Locations) -> None:
    make_private_folder(locations.state_dir)
    with explaining("protect", locations.state_dir):
        locations.state_dir.chmod(0o700)
    if not locations.shared_config.exists():
        rewrite(locations.shared_config, lambda old: old or _NEW_CONFIG)


def record_consent(locations: Locations) -> None:
    Ledger(locations.ledger).append(Agreed(tuple(HOSTS)))


def _customize(locations: Locations) -> Locations:
    while True:
        chosen = dataclasses.replace(
            locations,
            store=_ask_path("Shareable store", locations.store, "GOODCALL_STORE"),
            sidecar=_ask_path("Private sidecar", locations.sidecar, "GOODCALL_SIDECAR"),
        )
        try:
            chosen.check()
        except ConfigError as error:
            if os.environ.get("GOODCALL_STORE") and os.environ.get("GOODCALL_SIDECAR"):
                raise
            say(f"That will not do: {error}")
        else:
            break

    def save(document: tomlkit.TOMLDocument) -> None:
        document.update(store=str(chosen.store), sidecar=str(chosen.sidecar))

    edit_config(locations.local_config, save)
    return chosen


def _ask_path(what: str, current: Path, variable: str) -> Path:
    if os.environ.get(variable):
        say(f"{what}: {current} (set by {variable})")
        return current
    path = Path(os.path.abspath(os.path.expanduser(ask(f"{what} [{current}]:", str(current)))))
    return path if path.suffix == ".jsonl" else path / STORE_NAME
