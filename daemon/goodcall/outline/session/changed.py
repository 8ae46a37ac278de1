"""The Changed branch: each area of the project, and what was done there."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from goodcall.outline.session.accounts import Accounts
from goodcall.outline.session.edits import Edit
from goodcall.outline.session.replies import excerpt
from goodcall.outline.tree import Node, node

_MOST_AREAS = 8
_MOST_SENTENCES = 3
_MOST_NAMES = 4
_TITLE = re.compile(r"^# (.+)", re.MULTILINE)


def changed(edits: Sequence[Edit], accounts: Accounts) -> Iterator[Node]:
    area_of = _areas({edit.path for edit in edits})
    areas: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        areas[area_of[edit.path]].append(edit)
    told: set[str] = set()
    previous = ""
    for area, within in areas.items():
        sizes: Counter[str] = Counter()
        for edit in within:
            sizes[edit.path] += edit.size
        said = _account(within, accounts, told)
        account = Node("explanation", "As above." if said == previous and said in told else said)
        previous = said
        if len(sizes) == 1:
            yield node("part", f"`{within[0].path}`", [account])
        else:
            names = [path.removeprefix(f"{area}/") for path, _ in sizes.most_common()]
            yield node("part", f"`{area}/`" if area else "top folder", [account, Node("part", _named(names))])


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


def _account(edits: list[Edit], accounts: Accounts, told: set[str]) -> str:
    """The best sentence for each of the area's largest pieces of work, in their order. `told` avoids repeats."""
    pieces: dict[tuple[int, str], list[Edit]] = defaultdict(list)
    for edit in edits:
        pieces[accounts.stretch(edit), edit.path].append(edit)
    chosen: dict[str, int] = {}
    for piece in sorted(pieces.values(), key=lambda piece: -sum(edit.size for edit in piece)):
        found = [
            (rank - 1.5 * (sentence in told), edit.size, sentence)
            for edit in piece
            for rank, sentence in accounts.of(edit)
        ]
        if found and len(chosen) < _MOST_SENTENCES and (not chosen or max(found)[0] >= 2):
            chosen.setdefault(max(found)[2], piece[0].at)
    told.update(chosen)
    said = sorted(chosen, key=chosen.__getitem__)
    if len({edit.path for edit in edits}) == 1:
        first = edits[0]
        if edits[-1].action == "Delete":
            return "Deleted."
        if first.action == "Add" and first.path.endswith(".md") and (title := _TITLE.search(first.new[:1000])):
            said.insert(0, f"New document, “{excerpt(title[1], 120)}”.")
    names = dict.fromkeys(name for edit in edits for name in edit.definitions)
    if len(said) < 2 and (unnamed := [name for name in names if name not in " ".join(said)]):
        said.append(f"Adds {_named(unnamed)}.")
    largest = max(edits, key=lambda edit: edit.size)
    return " ".join(said) or _bare_account(largest, accounts.request_behind(largest))


def _bare_account(edit: Edit, request: str) -> str:
    """For an edit that nobody described: a short change itself, or else the request that led to it."""
    old, new = ([line.strip() for line in text.split("\n") if line.strip()] for text in (edit.old, edit.new))
    removed, added = [line for line in old if line not in new], [line for line in new if line not in old]
    if len(added) == 1 and len(removed) <= 1 and re.fullmatch(r"[^`]{1,160}", "".join(added + removed)):
        return f"Replaces `{removed[0]}` with `{added[0]}`." if removed else f"Adds `{added[0]}`."
    verb = "Created" if edit.action == "Add" else "Edited"
    return f"{verb} after the request “{excerpt(request, 140)}”." if len(request.split()) > 3 else f"{verb}."


def _named(names: list[str]) -> str:
    more = f" +{len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(f"`{name}`" for name in names[:_MOST_NAMES]) + more
