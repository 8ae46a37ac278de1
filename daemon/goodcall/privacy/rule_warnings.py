"""Why a repo rule may not be doing what the user thinks."""

import glob
import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from goodcall.privacy.disk import promptly
from goodcall.privacy.places import Place, on_disk
from goodcall.privacy.repo_rules import is_in_doubt, matches
from goodcall.repo_names import is_folder_rule
from goodcall.settings import RULE_KEYS, Settings
from goodcall.terminal import counted, one_line


def unmatched_rules(settings: Settings, places: Collection[Place]) -> Iterator[str]:
    """A warning for each rule that names none of `places`."""
    for key in RULE_KEYS:
        for rule in getattr(settings, key):
            if warning := unmatched(rule, places, protective=key != "plain_repos"):
                yield f"{key}: {warning}"


def unmatched(rule: str, places: Collection[Place], *, protective: bool) -> str | None:
    """A warning, unless `rule` names one of `places` or a folder that exists."""
    if _names_a_folder(rule, protective) or any(matches([rule], place, protective=protective) for place in places):
        return None
    return f"“{one_line(rule, 200)}” matches no repo or folder seen so far. Check it against: goodcall repos"


def unreadable_warning(settings: Settings, places: Collection[Place]) -> str | None:
    """Says which folders are held back because their repo cannot be told, and what to do."""
    held = sorted({(place.cwd or "", place.unreadable) for place in places if is_in_doubt(place, settings)})
    if not held:
        return None
    folder, why = held[0]
    others = f" and {counted(len(held) - 1, 'other folder')}" if len(held) > 1 else ""
    return (
        f"cannot tell which repo {one_line(folder, 300)}{others} belongs to ({why}), so its turns are neither captured"
        " nor sent to a model. Let the daemon read its .git (on macOS: System Settings, Privacy & Security, Files and"
        " Folders or Full Disk Access, for goodcall's Python), or write your repo rules as folders"
    )


def _names_a_folder(rule: str, protective: bool) -> bool:
    if not (is_folder_rule(rule) or protective):
        return False
    pattern = on_disk(os.path.expanduser(rule if is_folder_rule(rule) else f"~/{rule}").removesuffix("/**"))
    with suppress(TimeoutError, ValueError):
        return promptly(pattern, lambda: os.path.exists(pattern) or any(glob.iglob(pattern)))
    return False
