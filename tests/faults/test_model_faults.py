"""A language model that hangs, outlives the daemon or is never asked for must leak nothing and cost nothing."""

import time

import psutil
import pytest

from tests.models.answers import FOREIGN
from tests.models.test_programs import HANG, alive, use_script
from tests.style.histories import DOCS, audit, said, write
from tests.support.home import wait_for
from tests.support.mock_model import configure_model
from tests.support.sessions import GOOD_CALL, Session

pytestmark = pytest.mark.stress

LONG_RUN = [pytest.mark.soak, pytest.mark.timeout(1800)]
SOMETIMES_HANGS = f"""
echo >> ~/calls
if [ $(($(wc -l < ~/calls) % 8)) = 3 ]; then {HANG}; fi
sleep 600 & echo $! >> ~/pids
echo '{{"structured_output": {{"judgments": [{{"id": "1", "verdict": "none"}}]}}}}'
"""


@pytest.mark.parametrize("jobs", [5, pytest.param(200, marks=LONG_RUN)])
@pytest.mark.unforked
def test_jobs_on_a_model_that_sometimes_hangs_leave_no_process_or_open_file(running, jobs):
    use_script(running, SOMETIMES_HANGS, timeout_seconds=1, batch_turns=1, daily_calls=999, daily_tokens=10**8)
    configure_model(running, retry_seconds=0.1)
    daemon, session = psutil.Process(running.daemon.pid), Session(running)

    def work(numbers):
        for number in numbers:
            session.say(f"{FOREIGN} Fall {number}.", agent=f"Plan {number}.")
        running.caught_up()
        wait_for(lambda: time.sleep(0.3) or not running.call("status")["model"]["waiting"], timeout=60 + 3 * jobs)
        return daemon.num_fds(), daemon.num_threads()

    files, threads = work(range(1))
    work(range(1, jobs))
    threads += 4  # the scheduler starts its few threads as it needs them

    assert len((running.path / "calls").read_text()) > jobs  # the calls that hung were made again
    wait_for(lambda: not alive(running), timeout=20, what="the model's processes to end")
    wait_for(lambda: daemon.num_fds() <= files and daemon.num_threads() <= threads, timeout=10, what="files to close")
    assert len(running.children()) <= 1  # the detector


@pytest.mark.parametrize("kills", [3, pytest.param(20, marks=LONG_RUN)])
@pytest.mark.unforked
def test_kills_in_the_middle_of_a_job_leave_one_generation(running, kills):
    use_script(running, HANG)
    Session(running).say(FOREIGN)
    pids, earlier = running.path / "pids", []

    for generation in range(1, kills + 1):
        wait_for(lambda count=generation: pids.exists() and pids.read_text().count("\n") == count)
        earlier += running.children()
        running.kill()
        running.start()

    wait_for(lambda: pids.read_text().count("\n") > kills)
    wait_for(lambda: len(alive(running)) == 2, timeout=10, what="earlier generations to end")
    assert [process for process in earlier if process.is_running() and process.status() != psutil.STATUS_ZOMBIE] == []


def test_the_default_config_calls_no_model_even_if_one_is_installed(home):
    for name in ("claude", "codex"):
        write(home.path / "bin" / name, '#!/bin/sh\necho "$@" >> ~/calls\n').chmod(0o755)
    home.env["PATH"] = f"{home.path}/bin:{home.env['PATH']}"
    said(home, DOCS)
    home.setup()
    home.start()
    session = Session(home).say(GOOD_CALL).say(FOREIGN)
    home.caught_up()

    home.run("sweep", session.id, check=0)
    home.run("gist", "summary", session.file, check=0)

    assert audit(home)["passed"] and home.entries()
    assert not (home.path / "calls").exists()
