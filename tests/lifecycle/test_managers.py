"""The real commands and the real daemon, with a stand-in for the service manager's program."""

import os

import pytest

UNIT = ".config/systemd/user/goodcall.service"
PLIST = "Library/LaunchAgents/goodcall.daemon.plist"
DOMAIN = f"gui/{os.getuid()}"
AGENT = f"{DOMAIN}/goodcall.daemon"


def mentions_of_a_service(machine):
    folders = (machine.home.path / ".config", machine.home.path / "Library")
    return [path for folder in folders for path in folder.rglob("goodcall*")]


def test_a_systemd_unit_from_install_to_uninstall(machine):
    machine.provide("systemctl")
    # The unit runs in the home folder, where this would be imported but for -P.
    (machine.home.path / "argparse.py").write_text("raise SystemExit('shadowed')")
    start = ["--user reset-failed goodcall.service", "--user start goodcall.service"]

    assert f"Installed the systemd user unit ~/{UNIT}" in machine.run("service", "install")
    assert machine.take_calls() == ["--user daemon-reload", "--user enable goodcall.service", *start]
    first = machine.daemon_pid()

    machine.run("restart")
    assert machine.take_calls() == ["--user stop goodcall.service", *start]
    assert machine.daemon_pid() not in (first, None)

    ledger = (machine.state_dir / "ledger.jsonl").read_bytes()
    assert "Removed the systemd user unit" in machine.run("service", "uninstall")
    assert machine.take_calls()[:3] == [
        "--user stop goodcall.service",
        "--user disable goodcall.service",
        "--user daemon-reload",
    ]
    assert machine.daemon_pid() is None
    assert mentions_of_a_service(machine) == []
    assert (machine.state_dir / "ledger.jsonl").read_bytes() == ledger


def test_a_launchd_agent_from_install_to_uninstall(machine):
    machine.provide("launchctl")
    bootstrap = f"bootstrap {DOMAIN} {machine.home.path / PLIST}"

    assert f"Installed the launchd agent ~/{PLIST}" in machine.run("service", "install")
    assert machine.take_calls() == [f"enable {AGENT}", bootstrap]
    first = machine.daemon_pid()

    machine.refuse("bootstrap", times=1)  # as launchd does just after an unload
    machine.run("restart")
    assert machine.take_calls() == [f"bootout {AGENT}", bootstrap, bootstrap]
    assert machine.daemon_pid() not in (first, None)

    assert "Removed the launchd agent" in machine.run("service", "uninstall")
    assert machine.take_calls() == [f"bootout {AGENT}"]
    assert machine.daemon_pid() is None
    assert mentions_of_a_service(machine) == []


def test_installing_replaces_a_detached_daemon_and_names_the_settings_left_behind(machine):
    machine.provide("systemctl")
    assert "detached" in machine.run("start")
    detached = machine.daemon_pid()
    assert "GOODCALL_SKIP_REPOS" in machine.run("service", "install", GOODCALL_SKIP_REPOS='["a/b"]')
    assert machine.daemon_pid() not in (detached, None)


@pytest.mark.parametrize(("program", "verb"), [("systemctl", "start"), ("launchctl", "bootstrap")])
def test_a_service_that_will_not_start_is_removed_and_the_daemon_runs_detached(machine, program, verb):
    machine.provide(program)
    machine.refuse(verb)
    message = machine.run("service", "install")
    assert f"{verb} refused by the stand-in" in message
    assert f"started detached instead (pid {machine.daemon_pid()})" in message
    assert mentions_of_a_service(machine) == []


def test_a_manager_that_looks_after_another_home_is_left_alone(machine):
    machine.provide("systemctl")
    (machine.programs / "other-home").mkdir()
    assert "no usable service manager" in machine.run("service", "install")
    assert machine.take_calls() == []


def test_uninstall_works_when_the_manager_no_longer_answers(machine):
    machine.provide("systemctl")
    machine.run("service", "install")
    machine.refuse("show-environment")
    machine.run("service", "uninstall")
    assert machine.daemon_pid() is None
    assert mentions_of_a_service(machine) == []
