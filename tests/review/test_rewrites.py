"""Review's rewrites under races, failures and crashes."""

import json
import os
import sys
import threading

import pytest

from tests.review.reviews import SUMMARY, WHY, ids_in, rebuild, session_with, stored, waiting
from tests.support.sessions import GOOD_CALLS, PROPOSAL, Session

# The real daemon, which counts its rewrites, and dies or fails at one step if a file tells it to.
WATCHED_DAEMON = """
import os, sys
from pathlib import Path
from goodcall.client.main import main
from goodcall.errors import StoreError
from goodcall.store.stores import EntryFile

def watched(step):
    real = getattr(EntryFile, step)
    def run(store, argument):
        name = f"{step}-{store.path.parent.name}"
        if Path(f"die-{name}").exists():
            os._exit(9)
        if Path(f"fail-{name}").exists():
            raise StoreError(f"cannot rewrite {store.path}: No space left on device")
        with open("steps", "a") as steps:
            print(name, file=steps)
        return real(store, argument)
    setattr(EntryFile, step, run)

watched("add"), watched("revise")
sys.argv[1:] = ["run"]
sys.exit(main())
"""


@pytest.fixture
def watched(home):
    (home.path / ".claude/projects").mkdir(parents=True)
    home.setup()
    home.start([sys.executable, "-c", WATCHED_DAEMON])
    return home


def test_a_batch_of_drops_is_one_rewrite_of_each_store(watched):
    _, ids = session_with(watched, calls=4)
    (watched.path / "steps").unlink()

    watched.call("review", drop=ids[:3])

    steps = (watched.path / "steps").read_text().split()
    assert [step for step in steps if step.startswith("revise")] == ["revise-.agents", "revise-.agents-local"]
    assert stored(watched) == ids[3:]


@pytest.mark.parametrize("step", ["revise-.agents", "revise-.agents-local", "add-.agents-local", "add-.agents"])
def test_a_crash_at_any_step_is_completed_at_the_next_start(watched, step):
    _, (dropped, edited) = session_with(watched)
    _, (kept,) = session_with(watched, calls=1, days_ago=1)
    (watched.path / f"die-{step}").touch()

    with pytest.raises(ConnectionError):
        watched.call("review", drop=[dropped], keep=[kept], edit={edited: {"summary": SUMMARY}}, finish=True)
    assert watched.daemon.wait() == 9
    watched.start()

    assert (stored(watched), waiting(watched)) == ([edited, kept], [])
    assert (watched.entries()[0]["summary"], watched.entries()[0]["rev"]) == (SUMMARY, 2)
    assert not watched.request("review", drop=[kept])["ok"]


def test_a_drop_is_completed_even_if_the_crash_took_the_database(watched):
    _, (dropped, other) = session_with(watched)
    (watched.path / "die-revise-.agents-local").touch()
    watched.run("review", "--drop", dropped, check=1)
    assert dropped in ids_in(watched.captures())

    rebuild(watched)

    assert stored(watched) == waiting(watched) == [other]


def test_a_failed_write_names_its_cause_and_is_made_up_later(watched):
    _, (dropped, other) = session_with(watched)
    (watched.path / "fail-revise-.agents").touch()

    assert "No space left on device. Your decision is noted" in watched.run("review", "--drop", dropped, check=1).stderr
    assert stored(watched) == [dropped, other]
    watched.run("review", check=0)
    (watched.path / "fail-revise-.agents").unlink()
    watched.call("review", keep=[other])

    assert stored(watched) == [other]


def test_a_symlink_its_mode_and_foreign_lines_survive(running):
    foreign = b'{"tool":"other","id":"x"}\r\nnot json \xff\n\n{"v": 2, "id": "future"}\n'
    real = running.path / "dotfiles/evidence.jsonl"
    real.parent.mkdir()
    real.write_bytes(foreign)
    real.chmod(0o640)
    running.store.unlink(missing_ok=True)
    running.store.symlink_to(real)
    _, ids = session_with(running)

    running.call("review", edit={ids[0]: {"summary": SUMMARY}})
    running.call("review", drop=ids)

    assert running.store.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (foreign, 0o640)


def test_rewrites_lose_nothing_to_live_captures_or_to_a_writer_that_ignores_the_lock(running):
    _, (edited, *dropped) = session_with(running, calls=5)
    done, written = threading.Event(), []

    def append_foreign_lines():
        while not done.wait(0.02):
            descriptor = os.open(running.store, os.O_WRONLY | os.O_APPEND)
            os.write(descriptor, json.dumps({"foreign": len(written)}).encode() + b"\n")
            os.close(descriptor)
            written.append(len(written))

    def insist(**actions):
        while not (reply := running.request("review", **actions))["ok"]:
            assert "keeps being changed" in reply["error"]["message"]

    writer = threading.Thread(target=append_foreign_lines)
    writer.start()
    try:
        for round in range(20):
            Session(running).say(GOOD_CALLS[round % len(GOOD_CALLS)], agent=f"{PROPOSAL} ({round})")
            insist(edit={edited: {"why_it_was_good": f"{WHY} {round} times"}}, drop=dropped[round : round + 1])
    finally:
        done.set()
        writer.join()
    running.caught_up()

    lines = running.entries()
    ours = [line for line in lines if "id" in line]
    assert sorted(line["foreign"] for line in lines if "foreign" in line) == written != []
    assert ids_in(ours) == ids_in(running.captures()) and len(set(ids_in(ours)) - set(dropped)) == len(ours) == 21
    assert ours[0]["why_it_was_good"] == f"{WHY} 19 times"
