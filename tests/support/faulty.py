"""The real goodcall, with a fault waiting in its file writes: start it with `command()`.

A test arms it by writing {"fault": "kill" or an errno's name, "step": N} to ~/fault.json. From then on, each call that
changes one of our files is a step, and step N fails: by SIGKILL just before the call, or with that error until the
test removes the file. A failing write is torn: half of it lands first. ~/fault.fired shows that step N was reached.
"""

import errno
import json
import os
import signal
import sys
from pathlib import Path

_CALLS = ("open", "write", "fsync", "replace")


def command():
    return [sys.executable, "-P", __file__, "run"]


def arm(home, fault, step):
    disarm(home)
    (home.path / "fault.new").write_text(json.dumps({"fault": fault, "step": step}))
    (home.path / "fault.new").rename(home.path / "fault.json")


def disarm(home):
    for name in ("fault.json", "fault.fired"):
        (home.path / name).unlink(missing_ok=True)


def has_fired(home):
    return (home.path / "fault.fired").exists()


class _Trap:
    def __init__(self):
        self._plan, self._fired = Path.home() / "fault.json", Path.home() / "fault.fired"
        self._real = {name: getattr(os, name) for name in _CALLS}
        self._steps = 0

    def wrap(self, name):
        def call(*args, **options):
            caller = sys._getframe(1).f_globals["__name__"]
            fault = self._due_fault() if caller in ("goodcall.store.files", "tempfile") else None
            if fault is None:
                return self._real[name](*args, **options)
            first_time = not self._fired.exists()
            self._fired.write_text(name)
            torn = self._real[name](args[0], args[1][: len(args[1]) // 2]) if name == "write" and first_time else 0
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            if torn:
                return torn  # as the kernel does: the error comes with the next call
            raise OSError(getattr(errno, fault), os.strerror(getattr(errno, fault)))

        return call

    def _due_fault(self):
        try:
            plan = json.loads(self._plan.read_text())
        except FileNotFoundError:
            self._steps = 0
            return None
        self._steps += 1
        return plan["fault"] if self._steps >= plan["step"] else None

    def install(self):
        for name in _CALLS:
            setattr(os, name, self.wrap(name))


if __name__ == "__main__":
    from goodcall.client.main import main

    _Trap().install()
    raise SystemExit(main())
