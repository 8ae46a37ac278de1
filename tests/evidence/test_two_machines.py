"""Two daemons sharing the main store through real git, by the recipe in docs/evidence.md."""

import shutil
import tempfile
from pathlib import Path

import pytest

from tests.evidence.lines import append
from tests.support.home import Home, wait_for
from tests.support.sessions import GOOD_CALLS, PROPOSAL, Session


def git(home, *args):
    return home.git("-C", home.store.parent, *args)


def sync(home):
    git(home, "add", home.store.name)
    git(home, "commit", "--allow-empty", "-m", "Add evidence")
    git(home, "pull", "--no-rebase", "--no-edit")
    git(home, "push")


def capture_one(home, text):
    before = len(home.entries())
    session = Session(home).say(text, agent=PROPOSAL)
    return session, wait_for(lambda: home.entries()[before:])[0]["id"]


def logged(home):
    return sorted(item["id"] for item in home.json("log"))


@pytest.fixture
def desktop(running, tmp_path):
    """A second machine, whose main store's folder is a clone of the first one's."""
    running.git("init", "--bare", "-b", "main", tmp_path / "remote")
    running.store.touch()
    running.store.with_name(".gitattributes").write_text(f"{running.store.name} merge=union\n")
    git(running, "init", "-b", "main")
    git(running, "add", ".gitattributes", running.store.name, running.shared_config.name)
    git(running, "commit", "-m", "Share my evidence")
    git(running, "remote", "add", "origin", tmp_path / "remote")
    git(running, "push", "-u", "origin", "main")
    with tempfile.TemporaryDirectory(prefix="gc", dir="/tmp") as folder:
        other = Home(Path(folder).resolve())
        other.git("clone", tmp_path / "remote", other.store.parent)
        (other.path / ".claude/projects").mkdir(parents=True)
        other.setup()
        other.start()
        yield other
        other.kill()


def test_a_union_merge_gives_both_machines_one_clean_log(running, desktop):
    session, shared = capture_one(running, GOOD_CALLS[0])
    shutil.copy(session.file, desktop.path / ".claude/projects")  # both machines read this transcript
    (line,) = wait_for(desktop.entries)
    append(desktop.store, line | {"rev": 2, "summary": "Reworded on the desktop."})
    ids = sorted([shared, capture_one(running, GOOD_CALLS[2])[1], capture_one(desktop, GOOD_CALLS[3])[1]])

    for home in (running, desktop, running):
        sync(home)

    assert len(running.entries()) > 3
    for home in (running, desktop):
        assert logged(home) == ids
        assert home.json("show", shared)[0]["summary"] == "Reworded on the desktop."
        assert len(home.json("log", "--repo", "shop")) == 2  # the third has no sidecar line here
        assert home.run("export", check=0).stdout.count("\n### ") == 3


@pytest.mark.parametrize("removal", [("forget", "--yes"), ("review", "--drop")])
def test_a_removed_entry_stays_hidden_when_a_merge_brings_its_line_back(running, desktop, removal):
    _, removed = capture_one(running, GOOD_CALLS[0])
    sync(running)
    sync(desktop)
    running.run(*removal, removed, check=0)
    _, kept = capture_one(desktop, GOOD_CALLS[3])

    sync(desktop)
    sync(running)

    assert [line["id"] for line in running.entries()] == [removed, kept]
    assert logged(running) == [kept]
    assert f"goodcall forget {removed[:8]}" in " ".join(running.run("log", check=0).stdout.split())
    for audience in ((), ("--private",)):
        assert removed not in running.run("export", "--json", *audience, check=0).stdout
    running.run("forget", removed, "--yes", check=0)
    sync(running)
    sync(desktop)
    assert [line["id"] for line in desktop.entries()] == [kept]
