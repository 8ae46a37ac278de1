"""The manual's links lead somewhere, and its tables list what the code has."""

import importlib
import pkgutil
import re
from pathlib import Path

import pytest

from goodcall import protocol
from goodcall.hosts import HOSTS
from goodcall.protocol.method import Method
from goodcall.server import handlers
from tests.release.test_layers import LAYERS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def first_column(page, heading):
    """The names in backticks in each row of a section's table."""
    section = prose(ROOT / "docs" / page).split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return [set(re.findall(r"`(.+?)`", cell)) for cell in re.findall(r"(?m)^\| (`[^|]+)\|", section)]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_package_table_is_the_layers():
    assert first_column("architecture.md", "Packages") == LAYERS


def test_the_socket_page_has_every_method():
    names = [module.name for module in pkgutil.iter_modules(protocol.__path__, "goodcall.protocol.")]
    declared = [it for name in names for it in vars(importlib.import_module(name)).values() if isinstance(it, Method)]
    assert set().union(*first_column("protocol.md", "Methods")) == {method.name for method in declared}


def test_the_socket_page_marks_the_methods_that_are_open_to_agents():
    handlers.load_handlers()
    assert set(re.findall(r"`(\w+)`†", prose(ROOT / "docs/protocol.md"))) == handlers.guarded.keys()


def test_the_host_table_has_every_host():
    assert set().union(*first_column("transcripts.md", "Hosts")) == set(HOSTS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for link in re.findall(r'(?:\]\(|src=")(?!https:)([^)"]+)', prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
