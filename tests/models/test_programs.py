"""How a client program is run. Scripts stand in for a model that hangs or misbehaves."""

import json
import os
import subprocess
import sys
import time

import pytest

from tests.models.answers import FOREIGN, queue, settled, stuck
from tests.support.home import wait_for
from tests.support.mock_model import configure_model
from tests.support.sessions import Session

HANG = 'trap "" TERM; pwd > ~/folder; sleep 600 & echo $$ $! >> ~/pids; wait'


def use_script(home, script, **settings):
    program = home.path / "claude"
    program.write_text(f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)
    configure_model(home, backend="claude", program=str(program), batch_wait_seconds=0, retry_seconds=600, **settings)


def alive(home):
    """The recorded processes that still run. A zombie does not."""
    pids = (home.path / "pids").read_text().split() if (home.path / "pids").exists() else []
    states = (subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout for pid in pids)
    return [state for state in map(str.strip, states) if state and not state.startswith("Z")]


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_the_program_and_its_children_end_with_the_daemon_and_the_turn_still_waits(running, end):
    use_script(running, HANG)
    Session(running).say(FOREIGN)
    wait_for(lambda: len(alive(running)) == 2)

    started = time.monotonic()
    getattr(running, end)()

    assert time.monotonic() - started < 5
    wait_for(lambda: not alive(running), timeout=5)
    assert not os.path.exists((running.path / "folder").read_text().strip())
    running.start()
    wait_for(lambda: len(alive(running)) == 2)


def test_a_program_that_hangs_is_ended_at_the_timeout(running):
    use_script(running, HANG, timeout_seconds=1)
    Session(running).say(FOREIGN)

    assert "no answer in 1 seconds" in stuck(running)
    wait_for(lambda: not alive(running), timeout=5)


def test_a_child_left_behind_by_a_finished_program_is_ended(home):
    answer = json.dumps({"structured_output": {"judgments": []}})
    use_script(home, f"sleep 600 & echo $! > ~/pids; echo '{answer}'")

    home.run("model", "test", check=0)

    wait_for(lambda: not alive(home), timeout=5)


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("""echo '{"is_error": false, "result": "Claude usage limit reached"}'""", "usage or rate limit"),
        ('echo "You\'ve hit your limit"', "usage or rate limit"),
        ("echo \"error: unknown option '--safe-mode'\" >&2; exit 1", "too old"),
        ("yes", "far more than an answer"),
        ("exit 127", "cannot start"),
    ],
)
def test_a_notice_is_not_taken_for_an_answer(running, script, why):
    use_script(running, script)
    Session(running).say(FOREIGN)

    assert why in stuck(running)
    assert queue(running) == [("candidate", None)]


def test_a_transcript_of_our_own_request_is_not_captured_or_sent(running):
    # As a client would that ignored the flag against saving its session.
    echo = Session(running)
    before, after = echo.record("user", "PROMPT").decode().split('"PROMPT"')
    (running.path / "echo.py").write_text(
        "import json, pathlib, sys\n"
        f"pathlib.Path({str(echo.file)!r}).write_text({before!r} + json.dumps(sys.stdin.read()) + {after!r})\n"
        'print(\'{"structured_output": {"judgments": [{"id": "1", "verdict": "none"}]}}\')\n'
    )
    use_script(running, f"exec {sys.executable} ~/echo.py")
    Session(running).say(FOREIGN, "Soll ich das wiederholen, wenn es nicht klappt?")
    wait_for(echo.file.exists)

    status = settled(running)

    assert (status["model"]["budget"]["calls"], running.captures(), queue(running)) == (1, [], [])
