"""Stands in for `systemctl` or `launchctl`: records each call, and runs what the installed definition says.

Usage: stand_in.py FOLDER PROGRAM ARGUMENTS… It keeps its state in FOLDER. A file `fail-VERB` there makes VERB fail as
many times as the file says.
"""

import os
import plistlib
import shlex
import socket
import subprocess
import sys
from pathlib import Path

folder, program, *arguments = sys.argv[1:]
state = Path(folder)
home = Path(os.environ["HOME"])
loaded = state / "loaded"


def spawn(command, environment, stderr):
    with open(stderr, "ab") as file:
        return subprocess.Popen(
            command,
            env={"HOME": str(home), **environment},
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=file,
            start_new_session=True,
        )


def start_unit(unit):
    settings = [line.replace("%%", "%").split("=", 1) for line in unit.read_text().splitlines() if "=" in line]
    environment = dict(shlex.split(value)[0].split("=", 1) for key, value in settings if key == "Environment")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notifications:
        os.chdir(state)  # a relative name fits a socket address wherever the folder is
        Path("notify").unlink(missing_ok=True)
        notifications.bind("notify")
        notifications.settimeout(40)
        address = os.path.relpath(state / "notify", home)
        spawn(shlex.split(dict(settings)["ExecStart"]), {**environment, "NOTIFY_SOCKET": address}, state / "journal")
        assert notifications.recv(64) == b"READY=1"


def systemctl(verb):
    unit = home / ".config/systemd/user/goodcall.service"
    link = unit.parent / "default.target.wants" / unit.name
    if verb == "show-environment":
        other_home = state / "other-home"
        print(f"HOME={other_home if other_home.exists() else home}\nLANG=C")
    elif verb == "enable" and not link.is_symlink():
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(unit)
    elif verb == "disable":
        link.unlink(missing_ok=True)
    elif verb == "start":
        start_unit(unit)


def launchctl(verb):
    if verb == "bootstrap":
        agent = plistlib.loads(Path(arguments[2]).read_bytes())
        loaded.write_text(
            str(spawn(agent["ProgramArguments"], agent["EnvironmentVariables"], agent["StandardErrorPath"]).pid)
        )
    elif verb in ("print", "bootout") and arguments[1].count("/") == 2:
        if not loaded.exists():
            sys.exit("Could not find service")
        if verb == "bootout":
            loaded.unlink()
        else:
            print(f"state = running\npid = {loaded.read_text()}\nlast exit code = (never exited)")


verb = next(argument for argument in arguments if not argument.startswith("-"))
with (state / "calls").open("a") as calls:
    print(*arguments, file=calls)
failures = state / f"fail-{verb}"
if failures.exists() and int(failures.read_text()):
    failures.write_text(str(int(failures.read_text()) - 1))
    sys.exit(f"{verb} refused by the stand-in")
{"systemctl": systemctl, "launchctl": launchctl}[program](verb)
