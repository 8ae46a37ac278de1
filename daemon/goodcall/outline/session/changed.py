"""The Changed branch: each area of the project, and what was done there."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from goodcall.outline.session.edits import FileEdit
from goodcall.outline.tree import Node, explained, node

_MOST_AREAS = 8
_MOST_NAMES = 4


def changed(edits: Sequence[FileEdit], describe: Callable[[list[FileEdit]], str]) -> Iterator[Node]:
    """A node for each area, with what `describe` says of its edits."""
    areas = by_area(edits)
    for area, within in areas.items():
        sizes: Counter[str] = Counter()
        for edit in within:
            sizes[edit.path] += edit.size
        if len(sizes) == 1:
            yield explained("part", f"`{within[0].path}`", describe(within))
        else:
            names = [path.removeprefix(f"{area}/") for path, _ in sizes.most_common()]
            about = [Node("explanation", describe(within)), Node("part", _named(names))]
            yield node("part", f"`{area}/`" if area else "top folder", about)


def by_area(edits: Sequence[FileEdit]) -> dict[str, list[FileEdit]]:
    area_of = _areas({edit.path for edit in edits})
    areas: dict[str, list[FileEdit]] = defaultdict(list)
    for edit in edits:
        areas[area_of[edit.path]].append(edit)
    return areas


def _areas(paths: set[str]) -> dict[str, str]:
    """Each file is an area. If that makes too many, the deepest are folded into their folders."""
    areas = {path: path for path in paths}
    depth = max((path.count("/") for path in paths), default=0)
    while len(set(areas.values())) > _MOST_AREAS and depth >= 0:
        deepest = {area for area in areas.values() if area.count("/") == depth and (depth or area in paths)}
        areas = {path: posixpath.dirname(area) if area in deepest else area for path, area in areas.items()}
        depth -= 1
    members = defaultdict(list)
    for path, area in areas.items():
        members[area].append(posixpath.dirname(path).split("/"))
    return {
        path: "/".join(posixpath.commonprefix(members[area])) if area != path else area for path, area in areas.items()
    }


def _named(names: list[str]) -> str:
    more = f" +{len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_NAMES]) + more
