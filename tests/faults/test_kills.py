"""SIGKILL at each step of a write, and at random."""

import contextlib
import shutil
import zipfile

import pytest

from tests.faults.checks import assert_all_captured, assert_stores_sound, ids_in, whole_lines
from tests.faults.random_kills import kill_at_random
from tests.style.histories import DOCS, audit, audit_log, backlog, rule_quoting, said
from tests.support import faulty
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

pytestmark = pytest.mark.stress


def kill_at_each_step(home, act, check, stride=1):
    """Runs `act` with a kill at step after step, until it gets through. Returns about how many steps it has."""
    home.start(faulty.command())
    for step in range(1, 200, stride):
        with contextlib.suppress(OSError):  # the daemon dies under the request
            act(lambda step=step: faulty.arm(home, "kill", step))
        killed = faulty.has_fired(home)
        faulty.disarm(home)
        if killed:
            assert home.daemon.wait(10) == -9
            assert_stores_sound(home)
            home.start(faulty.command())
        home.caught_up()
        check(step)
        if not killed:
            return step - 1
    raise AssertionError("it never got through")


@pytest.fixture
def ready(home):
    (home.path / ".claude/projects").mkdir(parents=True)
    home.setup()
    return home


@pytest.fixture(params=[5, pytest.param(1, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def stride(request):
    """Each kill costs a restart, so the quick run tries every fifth step."""
    return request.param


def test_a_kill_at_each_step_of_a_capture_leaves_it_there_once(ready):
    def capture(arm):
        arm()
        Session(ready).say(GOOD_CALL, agent=PROPOSAL)
        ready.caught_up()

    assert kill_at_each_step(ready, capture, check=lambda step: assert_all_captured(ready, step)) >= 6


@pytest.mark.parametrize("kills", [10, pytest.param(200, marks=[pytest.mark.soak, pytest.mark.timeout(900)])])
def test_random_kills_lose_and_double_nothing(ready, kills):
    def typist(number):
        while True:
            yield Session(ready, cwd=ready.path / f"code/{number}").say(GOOD_CALLS[number])

    kill_at_random(ready, [typist(number) for number in range(4)], kills)


@pytest.mark.parametrize("action", ["drop", "edit", "forget"])
def test_a_kill_at_each_step_of_a_rewrite_leaves_it_done_or_undone(ready, action, stride):
    summary, state = "Stopped a second attempt at a payment", {}

    def act(arm):
        before = set(ids_in(ready.sidecar))
        Session(ready).say(GOOD_CALL)
        ready.caught_up()
        (id,) = set(ids_in(ready.sidecar)) - before
        state.update(id=id, others=before, acknowledged=False)
        arm()
        if action == "forget":
            ready.call("forget", ids=[id], confirm=True)
        else:
            ready.call("review", **{"drop": {"drop": [id]}, "edit": {"edit": {id: {"summary": summary}}}}[action])
        state["acknowledged"] = True

    def check(_):
        assert_stores_sound(ready)
        entries = {entry["id"]: entry for entry in whole_lines(ready.store)}
        assert entries.keys() == set(ids_in(ready.sidecar)) >= state["others"]
        assert list(ready.path.glob(".agents*/.*goodcall-tmp")) == []
        if action == "edit":
            assert not state["acknowledged"] or entries[state["id"]]["summary"] == summary
            assert state["id"] in entries
        else:
            assert not state["acknowledged"] or state["id"] not in entries
            assert (state["id"] in entries) == (state["id"] in [item["id"] for item in ready.call("queue")])

    assert kill_at_each_step(ready, act, check, stride) >= 8


@pytest.mark.parametrize("disposition", ["keep", "promote"])
def test_a_disposition_that_is_killed_at_any_step_and_repeated_adds_each_rule_once(ready, disposition, stride):
    said(ready, DOCS)
    ready.start()
    run = audit(ready)
    ready.stop()
    rule, pristine = rule_quoting(run, DOCS[0])["rule"], ready.path / "pristine"
    folders = (".agents-local", ".claude")
    for name in folders:
        shutil.copytree(ready.path / name, pristine / name)

    def act(arm):
        arm()
        ready.call("audit_dispose", run=run["run"], disposition=disposition)

    def check(_):
        ready.call("audit_dispose", run=run["run"], disposition=disposition)
        if disposition == "keep":
            assert backlog(ready).read_text().count("\n### ") == 1
            assert rule in backlog(ready).read_text()
        else:
            (memory,) = ready.path.glob(".claude/projects/*/memory")
            (feedback,) = memory.glob("feedback_*.md")
            assert rule in feedback.read_text()
            assert (memory / "MEMORY.md").read_text().count(feedback.name) == 1
        assert audit_log(ready).read_text().count(run["run"]) == 1
        assert ready.call("audit_last")["covered"]
        ready.stop()
        for name in folders:
            shutil.rmtree(ready.path / name)
            shutil.copytree(pristine / name, ready.path / name)
        ready.start(faulty.command())

    assert kill_at_each_step(ready, act, check, stride) >= 8


def test_a_backup_that_is_killed_at_any_step_is_whole_or_absent_and_the_next_leaves_no_copy(ready):
    file = ready.path / "backups/goodcall.zip"
    file.parent.mkdir()

    def act(arm):
        arm()
        ready.call("backup", file=str(file))

    def check(_):
        if file.exists():
            with zipfile.ZipFile(file) as archive:
                assert archive.testzip() is None
        ready.call("backup", file=str(file))
        assert list(file.parent.iterdir()) == [file]
        file.unlink()

    assert kill_at_each_step(ready, act, check) >= 3


def test_a_restore_that_is_killed_at_any_step_and_repeated_adds_each_entry_once(ready, stride):
    folders, pristine, file = (".agents", ".agents-local"), ready.path / "pristine", str(ready.path / "backup.zip")

    def start_afresh():
        for name in folders:
            shutil.rmtree(ready.path / name)
            shutil.copytree(pristine / name, ready.path / name)

    for name in folders:
        shutil.copytree(ready.path / name, pristine / name)
    sessions = [Session(ready).say(text) for text in GOOD_CALLS[:4]]
    ready.start()
    ready.caught_up()
    dropped, forgotten, kept, undecided = ids_in(ready.sidecar)
    ready.call("review", keep=[kept], drop=[dropped])
    ready.call("forget", ids=[forgotten], confirm=True)
    ready.call("backup", file=file)
    ready.stop()
    entries = sorted(ids_in(ready.store))
    for session in sessions:
        session.file.unlink()
    start_afresh()

    def act(arm):
        arm()
        ready.call("restore", file=file)

    def check(_):
        assert not (ready.state / "scratch").exists()
        ready.call("restore", file=file)
        assert (sorted(ids_in(ready.sidecar)), sorted(ids_in(ready.store))) == (sorted([kept, undecided]), entries)
        assert [item["id"] for item in ready.call("queue")] == [undecided]
        ready.stop()
        start_afresh()
        ready.start(faulty.command())

    assert kill_at_each_step(ready, act, check, stride) >= 8
