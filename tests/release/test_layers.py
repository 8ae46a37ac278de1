"""Imports point one way, as docs/architecture.md lays them out."""

import ast
import re
from pathlib import Path

import goodcall

PACKAGE = Path(goodcall.__file__).parent
LAYERS = [
    {"client"},
    {"admin"},
    {"server"},
    {"transfer"},
    {"capture", "style", "evidence", "integration"},
    {"review", "outline"},
    {"moments"},
    {"models"},
    {"protocol"},
    {"store"},
    {"privacy", "transcripts"},
    {"console"},
]


def depth(name):
    """A top-level module lies below every package."""
    return next((depth for depth, layer in enumerate(LAYERS) if name in layer), len(LAYERS))


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "goodcall" and len(name) > 1)


def test_a_package_imports_only_from_those_below_it():
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert packages == set().union(*LAYERS)

    upward = [
        f"{file.relative_to(PACKAGE)} imports {part}"
        for file in PACKAGE.rglob("*.py")
        if (own := file.relative_to(PACKAGE).parts[0]) != "__main__.py"
        for part in imported_parts(file)
        if part in packages and part != own and depth(part) <= depth(own)
    ]
    assert upward == []


def files_that_call(pattern):
    return {str(it.relative_to(PACKAGE)) for it in PACKAGE.rglob("*.py") if re.search(pattern, it.read_text("utf-8"))}


def test_only_the_moments_package_changes_a_moment():
    changing = files_that_call(r"moments\.(?:save|remove)\(|(?:INTO|UPDATE|DELETE FROM) moments\b")
    assert {file for file in changing if not file.startswith("moments/")} == {"store/schema.py"}  # its migrations


def test_only_publish_and_a_restored_backup_add_lines_to_the_stores():
    assert files_that_call(r"\b(?:main|sidecar)\.add\(") == {"moments/publish.py", "transfer/restore.py"}
