import shlex
import sys
from pathlib import Path

import pytest

from tests.support import processes

# launchd is used only under the account's own home folder, so the scratch one has to pass for that.
_AS_THE_ACCOUNTS_HOME = (
    "import os, pwd, sys, types; pwd.getpwuid = lambda _: types.SimpleNamespace(pw_dir=os.environ['HOME']);"
    "from goodcall.client.main import main; sys.exit(main())"
)


class Machine:
    """A scratch home whose PATH holds nothing but stand-ins, so that no real service manager can be reached."""

    def __init__(self, home):
        self.home = home
        self.programs = home.path / "bin"
        self.programs.mkdir(exist_ok=True)
        self.state_dir = home.path / ".agents-local/goodcall"
        self.env = {**home.env, "PATH": str(self.programs)}

    def provide(self, program):
        command = [sys.executable, "-S", str(Path(__file__).with_name("stand_in.py")), str(self.programs), program]
        (self.programs / program).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (self.programs / program).chmod(0o755)

    def refuse(self, verb, times=99):
        (self.programs / f"fail-{verb}").write_text(str(times))

    def take_calls(self):
        """The calls since the last look that change something."""
        record = self.programs / "calls"
        calls = record.read_text().splitlines()
        record.write_text("")
        return [call for call in calls if not {"print", "show-environment", "is-active"} & set(call.split())]

    def run(self, *arguments, status=0, cwd=None, **variables):
        command = [sys.executable, "-P", "-c", _AS_THE_ACCOUNTS_HOME, *arguments]
        done = processes.run(command, env=self.env | variables, cwd=cwd or Path.cwd(), forked=self.home.forks)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    def daemon_pid(self):
        try:
            return self.home.call("ping")["pid"]
        except (FileNotFoundError, ConnectionRefusedError):
            return None


@pytest.fixture
def new_machine(home):
    machine = Machine(home)
    yield machine
    machine.run("stop")


@pytest.fixture
def machine(new_machine):
    new_machine.home.setup()
    return new_machine
