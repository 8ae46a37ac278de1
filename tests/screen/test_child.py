import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from goodcall.models.child import Child, ChildClosedError, ChildError
from tests.support.home import wait_for


@pytest.fixture
def child(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    child = Child("sample_child", str, idle_seconds=1)
    yield child
    child.close()


def state_of(pid):
    """Empty once the process is gone and reaped."""
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()


def test_starts_on_demand_leaves_when_idle_is_reaped_and_comes_back(child):
    assert child.pid is None
    assert child.call("echo один\nдва") == "один\nдва"
    first = child.pid
    wait_for(lambda: not state_of(first))
    assert child.call("echo again") == "again"


def test_a_killed_child_is_replaced(child):
    child.call("echo a")
    os.kill(child.pid, signal.SIGKILL)
    assert child.call("echo b") == "b"


def test_a_request_that_always_kills_the_child_fails_alone(child):
    with pytest.raises(ChildError, match="ended without answering"):
        child.call("die")
    assert child.call("echo b") == "b"


def test_a_stuck_child_is_killed_at_the_timeout(child, tmp_path):
    child.call("echo warm")
    pid = child.pid
    with pytest.raises(ChildError, match="no answer"):
        child.call(f"hang {tmp_path}/pid", timeout=0.3)
    assert not state_of(pid)
    assert child.call("echo b") == "b"


def test_an_error_names_its_kind_and_not_the_request(child):
    with pytest.raises(ChildError, match=r"failed: ValueError$"):
        child.call("raise private words")


def test_close_ends_a_call_in_progress(child, tmp_path):
    with ThreadPoolExecutor() as pool:
        call = pool.submit(child.call, f"hang {tmp_path}/pid")
        wait_for((tmp_path / "pid").exists)
        child.close()
        assert isinstance(call.exception(10), ChildClosedError)
    assert child.pid is None


def test_each_thread_gets_its_own_answer(child):
    texts = [str(number) * 30_000 for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: child.call(f"echo {text}"), texts)) == texts


def test_restarts_leak_no_descriptors(child):
    before = len(os.listdir("/dev/fd"))
    for _ in range(5):
        child.call("echo a")
        child.close()
    wait_for(lambda: len(os.listdir("/dev/fd")) <= before)


@pytest.mark.usefixtures("child")
def test_a_busy_child_ends_when_its_parent_is_killed(tmp_path):
    marker = tmp_path / "pid"
    code = f"from goodcall.models.child import Child; Child('sample_child', str).call({f'hang {marker}'!r})"
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        wait_for(lambda: marker.exists() and marker.read_text())
        parent.kill()
    wait_for(lambda: state_of(marker.read_text())[:1] in ("", "Z"), timeout=3)  # reaping an orphan is init's job
