"""A full or read-only disk: the old bytes stay, `status` says why, and work resumes by itself."""

import errno
import os
import resource
import sys
import threading

import pytest

from goodcall.errors import StoreError
from goodcall.store import files
from tests.faults.checks import assert_all_captured
from tests.support import faulty
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, GOOD_CALLS, Session

pytestmark = pytest.mark.stress

STEPS_IN_A_CAPTURE = 6  # open, write and sync, in each store


def problem(home):
    return wait_for(lambda: home.call("status")["problems"], what="status to name the problem")[0]["message"]


@pytest.mark.parametrize(("fault", "words"), [("ENOSPC", "No space left"), ("EROFS", "Read-only file system")])
def test_a_capture_that_fails_at_any_step_is_reported_and_resumes(home, fault, words):
    home.env["GOODCALL_TRANSCRIPTS__SCAN_SECONDS"] = "0.3"  # failed work is then tried again as often
    home.setup()
    home.start(faulty.command())
    Session(home).say(GOOD_CALL)
    home.caught_up()
    for step in range(1, STEPS_IN_A_CAPTURE + 1):
        failing = home.sidecar if step <= 3 else home.store
        old = failing.read_bytes()
        faulty.arm(home, fault, step)
        Session(home).say(GOOD_CALL)

        message = problem(home)
        assert words in message
        assert str(failing) in message
        assert failing.read_bytes() == old
        assert not home.call("status")["caught_up"]

        faulty.disarm(home)
        assert_all_captured(home, step + 1)
        wait_for(lambda: not home.call("status")["problems"])
    assert len(home.entries()) == len(home.captures())  # and no fragment: every line parses


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_when_the_kernel_refuses_every_write_nothing_is_lost(running):
    session = Session(running).say(GOOD_CALL)
    running.caught_up()
    old = running.store.read_bytes(), running.sidecar.read_bytes()
    limits = resource.prlimit(running.daemon.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(running.daemon.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    session.say(GOOD_CALLS[1], agent="I'll add the migration.")

    assert "state.db" in problem(running)
    assert "state.db" in running.run("status", check=0).stdout
    assert "cannot write" in running.run("pause", check=1).stderr
    assert (running.store.read_bytes(), running.sidecar.read_bytes()) == old

    resource.prlimit(running.daemon.pid, resource.RLIMIT_FSIZE, limits)
    assert_all_captured(running, 2)


@pytest.mark.parametrize("call", ["open", "fchmod", "write", "fsync", "replace"])
def test_a_rewrite_that_fails_at_any_step_leaves_the_old_bytes_and_no_copy(tmp_path, monkeypatch, call):
    path = tmp_path / "config.toml"
    path.write_bytes(b"old")

    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space left"):
        patch.setattr(os, call, full)
        files.rewrite(path, lambda _: b"new")

    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("config.toml", b"old")]


def test_a_store_that_cannot_be_read_is_not_taken_for_empty(running):
    running.store.symlink_to(running.store.name)  # a loop, which even root cannot read
    Session(running).say(GOOD_CALL)

    assert str(running.store) in problem(running)
    assert running.call("status")["counts"]["entries"] is None

    running.store.unlink()
    assert_all_captured(running, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells that a file is open")
def test_a_line_from_a_writer_that_opened_the_file_before_the_rename_is_kept(tmp_path):
    path = tmp_path / "store.jsonl"
    path.write_bytes(b"old\n")
    with path.open("ab", buffering=0) as theirs:
        late = threading.Timer(0.2, lambda: (theirs.write(b"theirs\n"), theirs.close()))
        files.rewrite(path, lambda _: late.start() or b"new\n")
        late.join()

    assert path.read_bytes() == b"new\ntheirs\n"
