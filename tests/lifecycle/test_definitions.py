import os
import plistlib
import shutil
import subprocess
import sys

import pytest

from goodcall.admin.service.launchd import Launchd
from goodcall.admin.service.systemd import UNIT, Systemd
from goodcall.errors import UsageError
from goodcall.locations import locate

ANALYZE = shutil.which("systemd-analyze")
AWKWARD_NAMES = ["plain", "two words 100%h", "Журнал", 'it\'s "$HOME" ${x} \\n <&>']


@pytest.fixture(params=AWKWARD_NAMES)
def folder(request, tmp_path, monkeypatch):
    """A home folder with that name, which also holds the interpreter and the store."""
    folder = tmp_path / request.param
    folder.mkdir()
    (folder / "python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(folder / "python"))
    environment = {
        "HOME": str(folder),
        "PATH": f"{folder}:.:node_modules/.bin:/usr/bin",
        "GOODCALL_STORE": f"{folder}/shared/store.jsonl",
        "CODEX_HOME": "~/codex",
        "OPENAI_API_KEY": "planted-secret",
        "HF_TOKEN": "planted-secret",
        "GOODCALL_MODEL__API_KEY": "planted-secret",
    }
    monkeypatch.setattr(os, "environ", environment)
    return folder


def expected_environment(folder):
    return {
        "PATH": f"{folder}:/usr/bin:/bin",
        "GOODCALL_STORE": f"{folder}/shared/store.jsonl",
        "CODEX_HOME": f"{folder}/codex",
    }


def verify(unit, scratch):
    """systemd's own reading of a unit. This needs no running manager, and is given no way to reach one."""
    (scratch / UNIT).write_bytes(unit)
    environment = {
        "HOME": str(scratch),
        "XDG_RUNTIME_DIR": str(scratch),
        "SYSTEMD_LOG_LEVEL": "debug",
        "LANG": "C.UTF-8",
    }
    command = [ANALYZE, "--user", "verify", "--recursive-errors=no", "--man=no", str(scratch / UNIT)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.skipif(not ANALYZE, reason="needs systemd-analyze")
def test_systemd_accepts_the_unit_and_reads_back_what_was_meant(folder, tmp_path):
    unit = Systemd(locate()).render()
    done = verify(unit, tmp_path)
    assert done.returncode == 0, done.stderr[-2000:]
    dump = [line.strip() for line in done.stdout.splitlines()]
    recorded = [line.removeprefix("Environment: ").split("=", 1) for line in dump if line.startswith("Environment: ")]
    assert dict(recorded) == expected_environment(folder)
    # The dump quotes words as a shell would, and still has each $ doubled.
    command_line = next(line for line in dump if line.startswith("Command Line: ")).removeprefix("Command Line: ")
    words = subprocess.check_output(["/bin/sh", "-c", f"printf '%s\\n' {command_line}"], text=True, env={})
    assert words.replace("$$", "$").splitlines()[-5:] == [f"{folder}/python", "-P", "-m", "goodcall", "run"]
    assert verify(unit.replace(b"RestartSec", b"RestartSecs"), tmp_path).returncode != 0


def test_the_plist_holds_the_command_the_paths_and_no_secret(folder):
    agent = plistlib.loads(Launchd(locate()).render())
    assert agent["ProgramArguments"] == [f"{folder}/python", "-P", "-m", "goodcall", "run", "--supervised"]
    assert agent["EnvironmentVariables"] == expected_environment(folder)
    assert f"{agent['Label']}.plist" == Launchd(locate()).definition.name
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    assert agent["Umask"] == 0o077


@pytest.mark.parametrize("folder", ["plain"], indirect=True)
@pytest.mark.parametrize("manager", [Systemd, Launchd])
def test_a_line_break_in_a_variable_cannot_add_a_setting(folder, manager):
    os.environ["HF_HOME"] = "/cache\nExecStartPre=/bin/false"
    with pytest.raises(UsageError, match="HF_HOME"):
        manager(locate()).render()
