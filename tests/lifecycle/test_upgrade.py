"""An upgrade restarts a daemon that is running."""

import shutil
import sys
from pathlib import Path

import pytest

import goodcall
from tests.support.home import wait_for


def start_as(home, version):
    code = f"import goodcall; goodcall.__version__ = '{version}'; from goodcall.client.main import main; main()"
    home.start([sys.executable, "-P", "-c", code, "run"])


@pytest.mark.parametrize("command", ["status", "pause"])
def test_a_command_replaces_an_older_daemon_before_it_acts(machine, command):
    home = machine.home
    start_as(home, "0.9.0")

    done = home.run(command, check=0)

    assert done.stderr == "goodcall: restarting the daemon, which still runs version 0.9.0\n"
    assert home.daemon.wait(30) == 0
    status = home.call("status")
    assert (status["version"], bool(status["paused_since"])) == (goodcall.__version__, command == "pause")
    assert home.run("queue", check=0).stderr == ""


def test_a_newer_daemon_is_left_alone(machine):
    start_as(machine.home, "99.0")

    assert "version 99.0" in machine.home.run("queue", check=0).stderr
    assert machine.home.daemon.poll() is None


def test_a_service_of_another_installation_is_left_alone_and_the_way_to_replace_it_is_named(machine):
    machine.provide("systemctl")
    unit = machine.home.path / ".config/systemd/user/goodcall.service"
    unit.parent.mkdir(parents=True)
    unit.write_text("[Service]\nExecStart=/elsewhere/python -P -m goodcall run\n")
    start_as(machine.home, "0.9.0")
    machine.home.env = machine.env

    for command in ("queue", "doctor"):
        done = machine.home.run(command)
        assert "goodcall service install" in done.stdout + done.stderr
        assert "goodcall restart" not in done.stdout + done.stderr
    assert machine.home.daemon.poll() is None


def test_an_agents_command_starts_no_daemon(machine):
    machine.home.run("integrate", "claude", "--yes", check=0)
    start_as(machine.home, "0.9.0")

    assert "goodcall restart" in machine.home.run("relay", "claude", "review", check=0).stderr
    assert machine.home.daemon.poll() is None


def test_the_daemon_becomes_a_version_that_is_installed_under_it(home):
    package = shutil.copytree(Path(goodcall.__file__).parent, home.path / "site/goodcall")
    home.env["PYTHONPATH"] = str(package.parent)
    home.setup()
    home.start()

    (package / "__init__.py").write_text('__version__ = "99.0"\n')

    def answer():
        try:
            return home.call("ping")
        except OSError:
            return None

    wait_for(lambda: answer() == {"pid": home.daemon.pid, "version": "99.0"}, timeout=90)
