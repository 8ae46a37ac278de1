"""Which repository a deleted folder belonged to, when git's own files were never seen there.

Only the folder's path, its branch and the other places are left to go by. Where they do not agree on one repository,
the folder stays by itself.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath

import msgspec

from goodcall.privacy.places import Place, is_findable, on_disk

# Where agents and worktree tools put worktrees. `main` is the main checkout, and `name` only its last part.
_LAYOUTS = [
    re.compile(rf"\A{pattern}")
    for pattern in (
        r"(?P<pool>/.*?/\.codex/worktrees)/[^/]+/(?P<name>[^/]+)",
        r"(?P<main>(?:/[^/]+){3,}?)/(?:\.claude/worktrees|\.worktrees|\.conductor|\.trees)/[^/]+",
        r"(?P<main>/(?:[^/]+/)+?(?!git[._-])[^/.][^/]*?)(?:[.-]|__?)worktrees/[^/]+",
        r"(?P<pool>/.*?/(?:\.?(?:[a-z]+-)?worktrees|wt|conductor/workspaces))/(?P<name>[^/]+)/[^/]+",
    )
]
_SHALLOWEST_PROJECT = 4  # parts of a path; a home folder may be a repository, but not of all that lies below it
_NO_BRANCH = (None, "", "HEAD")


def regrouped(branches: Mapping[Place, str | None], known: Sequence[Place] = ()) -> dict[Place, Place]:
    """Returns the places that belong to another project, or have a remote, beyond what they say themselves.

    `branches` has the latest branch at each place, and `known` has checkouts that git's files have described.
    """
    lost = [place for place in branches if _is_lost(place)]
    if not lost:
        return {}
    projects = _Projects(
        [place for place in (*known, *branches) if not (_layout_of(place) and _is_lost(place))], branches
    )
    project_of = {place: projects.owner(place) for place in lost}
    remotes = defaultdict(set, {project: {repos} for project, repos in projects.repos.items() if repos})
    for place, project in project_of.items():
        if place.repos and not projects.repos.get(project):
            remotes[project].add(place.repos)
    addresses = {place.repos: place.addresses for place in (*known, *branches) if place.repos and place.addresses}
    moved = {}
    for place, project in project_of.items():
        repos = place.repos or (next(iter(remotes[project])) if len(remotes[project]) == 1 else ())
        if (project, repos) != (place.project, place.repos):
            moved[place] = msgspec.structs.replace(
                place, project=project, repos=repos, addresses=place.addresses or addresses.get(repos, ())
            )
    return moved


class _Projects:
    def __init__(self, places: Iterable[Place], branches: Mapping[Place, str | None]) -> None:
        self._branches = branches
        self.repos: dict[str, tuple[str, ...]] = {}  # of each folder that is known to be, or be in, a repository
        for place in places:
            if place.project and (place.repos or branches.get(place) not in _NO_BRANCH):
                self.repos[place.project] = self.repos.get(place.project) or place.repos

    def owner(self, place: Place) -> str:
        cwd = place.cwd or ""
        if not (layout := _layout_of(place)):
            folder = self._outermost_around(place) or cwd
            return self._named_after_its_branch(folder, place) or folder
        if main := layout.groupdict().get("main"):
            return main
        fitting = [project for project in self.repos if self._fits(project, place)]
        by_remote = [project for project in fitting if place.repos and self.repos[project]]
        by_name = [project for project in by_remote or fitting if os.path.basename(project) == layout["name"]]
        candidates = by_name or by_remote
        # Clones of one repository are as good as each other.
        if len({self.repos[project][:1] or project for project in candidates}) == 1:
            return min(candidates)
        return f"{layout['pool']}/{layout['name']}"

    def _outermost_around(self, place: Place) -> str | None:
        if self._branches[place] in _NO_BRANCH:
            return None
        folders = [
            str(folder) for folder in PurePosixPath(place.cwd or "").parents if len(folder.parts) >= _SHALLOWEST_PROJECT
        ]
        return next((folder for folder in reversed(folders) if self._fits(folder, place)), None)

    def _named_after_its_branch(self, folder: str, place: Place) -> str | None:
        """Finds the `shop` beside `shop-fix-login`, if that had the branch `fix-login` or `feature/fix-login`."""
        for other, branch in self._branches.items():
            if branch and other.cwd in (folder, place.cwd):
                for ending in (branch.replace("/", "-"), branch.rpartition("/")[2]):
                    main = folder.removesuffix(ending)
                    if main != folder and main[-1:] in ("-", ".", "_") and self._fits(main[:-1], place):
                        return main[:-1]
        return None

    def _fits(self, project: str, place: Place) -> bool:
        """Whether `project` is a repository, and no recorded remote says that it is another one."""
        repos = self.repos.get(project)
        return repos is not None and (not (repos and place.repos) or not set(repos).isdisjoint(place.repos))


def _is_lost(place: Place) -> bool:
    """Whether the place is just its folder, which is gone, or still has no better project than its pool."""
    if place.unreadable or not (place.cwd and is_findable(place.cwd)) or place.checkout != place.cwd:
        return False
    layout = _layout_of(place)
    in_pool = layout and "pool" in layout.groupdict() and place.project == f"{layout['pool']}/{layout['name']}"
    return bool(place.project == place.cwd or in_pool) and not os.path.exists(on_disk(place.cwd))


def _layout_of(place: Place) -> re.Match[str] | None:
    return next(filter(None, (layout.match(place.cwd or "") for layout in _LAYOUTS)), None)
