import os
import signal
import tempfile
from pathlib import Path

import hypothesis
import pytest

from tests.support import forked, processes
from tests.support.home import Home

# A shell ignores Ctrl-C for a job in the background, and the commands under test would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

# The same examples in every run, and no verdict that depends on how busy the machine is.
hypothesis.settings.register_profile(
    "steady", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("steady")


def pytest_addoption(parser):
    parser.addoption("--fresh-processes", action="store_true", help="start every command and daemon anew, not by fork")


def pytest_configure(config):
    Home.forks &= not config.getoption("--fresh-processes")
    if Home.forks:
        forked.fork_workers(processes.large_server)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return (os.cpu_count() or 1) + 3  # a test spends much of its time waiting for its daemon


@pytest.fixture(autouse=True)
def _away_from_the_real_home(monkeypatch, tmp_path_factory):
    """Code that runs inside the test process must not find the developer's own agents or stores."""
    for name in list(os.environ):
        if name.startswith(("GOODCALL_", "CLAUDE_", "CODEX_", "GEMINI_", "ANTHROPIC_", "OPENAI_", "KT_", "XDG_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def home(request):
    """A scratch home folder, not yet set up."""
    with tempfile.TemporaryDirectory(prefix="gc", dir="/tmp") as folder:  # short, to fit a socket path
        home = Home(Path(folder).resolve())
        home.forks &= not request.node.get_closest_marker("unforked")
        yield home
        if home.daemon:
            home.kill()


@pytest.fixture
def running(home):
    """A home that is set up, with an empty Claude Code folder and the daemon running."""
    (home.path / ".claude/projects").mkdir(parents=True)
    home.setup()
    home.start()
    return home
