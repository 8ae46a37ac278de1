"""What the user's repo rules say about a place."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Literal

from goodcall.privacy.places import LONGEST_PATH, Place, is_findable, on_disk
from goodcall.repo_names import is_folder_rule, is_url_rule, rule_name
from goodcall.settings import Settings

Rule = Literal["skip", "anonymize", "plain"]


@dataclass(frozen=True)
class Policy:
    rule: Rule | None = None
    offline: bool = False  # never sent to a model
    needs_review: bool = False  # never captured automatically

    @property
    def skipped(self) -> bool:
        return self.rule == "skip"

    @property
    def anonymized(self) -> bool:
        return self.rule != "plain"


def policy_for(place: Place, settings: Settings) -> Policy:
    if matches(settings.skip_repos, place):
        return Policy("skip", offline=True, needs_review=True)
    # With no folder, we cannot tell that a skip or offline rule does not apply.
    unplaced = place.cwd is None and bool(settings.skip_repos or settings.offline_repos)
    rule: Rule | None = None
    if matches(settings.anonymize, place):
        rule = "anonymize"
    elif matches(settings.plain_repos, place, every_remote=False):
        rule = "plain"
    return Policy(rule, offline=unplaced or matches(settings.offline_repos, place), needs_review=unplaced)


def matches(rules: Sequence[str], place: Place, *, every_remote: bool = True) -> bool:
    """Whether any rule names the place. A protective rule follows every remote, so that it covers forks too."""
    if not rules:
        return False
    repos = [repo.casefold() for repo in (place.repos if every_remote else place.repos[:1])]
    folders = _folders_above(place)
    return any(
        _matches_folder(rule, folders) or (not is_folder_rule(rule) and _matches_repo(rule, repos)) for rule in rules
    )


def _matches_repo(rule: str, repos: list[str]) -> bool:
    pattern = rule_name(rule)
    # A URL may point into the repository (…/tree/main), or at an owner or group above it.
    is_url = is_url_rule(rule)
    return any(
        fnmatchcase(repo, pattern)
        or fnmatchcase(repo, f"*/{pattern}")
        or repo.startswith(f"{pattern}/")
        or (is_url and pattern.startswith(f"{repo}/"))
        for repo in repos
    )


def _matches_folder(rule: str, folders: set[str]) -> bool:
    if not (is_folder_rule(rule) or rule.startswith("*")):
        return False
    expanded = os.path.expanduser(rule).removesuffix("/**").rstrip("/") or "/"
    patterns = {expanded, _resolved(expanded)}
    return any(
        folder == pattern or fnmatchcase(folder, pattern) for pattern in map(_folded, patterns) for folder in folders
    )


def _folders_above(place: Place) -> set[str]:
    named = {folder[:LONGEST_PATH] for folder in (place.cwd, place.project) if folder}
    starts = map(PurePosixPath, named | set(map(_resolved, named)))
    return {_folded(str(folder)) for start in starts for folder in (start, *start.parents)}


def _resolved(folder: str) -> str:
    return os.path.realpath(on_disk(folder)).decode(errors="replace") if is_findable(folder) else folder


def _folded(folder: str) -> str:
    """macOS may spell an accented letter in two code points where the keyboard gives one."""
    return unicodedata.normalize("NFC", folder).casefold()
