"""A corpus person's history in a scratch home folder, with the real daemon running on it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from goodcall.errors import GoodcallError, UsageError
from goodcall.hosts import HOSTS
from training.corpus import homes_of

_CONFIG = """\
index.retention_days = 36500
review.history_limit = 100000
style.lookback_days = 3650
"""
_TASK = """\
You are a coding agent, and your user has just said: "{request}".

Follow the skill in {skill}.
Your user's machine is reached only through this shell, so run every command like this:

    {shell} <<'END_OF_COMMAND'
    the command, on as many lines as it needs
    END_OF_COMMAND

Read no other file. Stop where the skill has you ask the user something.
"""


class Person:
    def __init__(self, folder: Path) -> None:
        self.name, self.folder, self.home = folder.name, folder, folder / "home"
        self.state = self.home / ".agents-local/goodcall"
        self.conversation = folder / "conversation.log"
        encoder = os.environ.get("HF_HOME") or str(Path.home() / ".cache/huggingface")
        self._env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HF_HOME": encoder}
        self._env |= {name: os.environ[name] for name in ("HF_HUB_OFFLINE",) if name in os.environ}

    def run(self, *arguments: str, check: bool = True) -> str:
        command = [sys.executable, "-P", "-m", "goodcall", *arguments]
        done = subprocess.run(
            command, env=self._env, cwd=self.home, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
        )
        if check and done.returncode not in (0, 3):
            raise GoodcallError(f"{self.name}: goodcall {arguments[0]} failed: {done.stderr.strip()}")
        return done.stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    def prepare(self, corpus: Path) -> None:
        """Copies the history, starts the daemon and waits until it has read everything."""
        if self.folder.exists():
            raise UsageError(f"{self.folder} exists already. Stop its daemon and remove it, or name another folder.")
        with homes_of(corpus) as homes:
            if not (homes / self.name).is_dir():
                raise UsageError(f"the corpus has no person {self.name}")
            shutil.copytree(homes / self.name, self.home, copy_function=shutil.copyfile)
        for folder in (self.home, *filter(Path.is_dir, self.home.rglob("*"))):
            folder.chmod(0o700)
        self.run("setup", "--yes", "--no-service")
        config = self.state / "config.toml"
        config.write_text(_CONFIG + (config.read_text() if config.exists() else ""))
        self.run("start")
        while not self.json("status")["caught_up"]:
            time.sleep(1)

    def install_skill(self, agent: str, skill: str, request: str) -> Path:
        """Returns the file that tells an outside agent all that it needs. Its commands and their output are logged."""
        self.run("integrate", agent, "--yes", *(f"--share={host}" for host in HOSTS))
        shell, task, log = self.folder / "shell", self.folder / "TASK.md", shlex.quote(str(self.conversation))
        clean = shlex.join(["env", "-i", *(f"{name}={value}" for name, value in self._env.items())])
        shell.write_text(
            f'#!/bin/sh\ncd {shlex.quote(str(self.home))}\n{clean} sh -c "$(tee -a {log})" 2>&1 | tee -a {log}\n'
        )
        shell.chmod(0o755)
        skill_file = self.home / f".{agent}/skills/{skill}/SKILL.md"
        task.write_text(_TASK.format(request=request, skill=skill_file, shell=shell))
        return task

    def use_model(self, model: list[str], variables: list[str]) -> None:
        self._env |= {name: os.environ[name] for name in variables}
        self._env |= {"GOODCALL_MODEL__DAILY_CALLS": "10000", "GOODCALL_MODEL__DAILY_TOKENS": "100000000"}
        self.run("model", "use", *model, "--hosts", *HOSTS)
        self.run("restart")


def people_in(folder: Path) -> list[Person]:
    if not (people := [Person(home.parent) for home in sorted(folder.glob("*/home"))]):
        raise UsageError(f"{folder} holds no prepared home")
    return people
