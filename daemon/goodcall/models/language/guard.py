"""Runs a program, and kills its whole process group once the process that asked for it is gone.

    python -I -S guard.py LIFELINE SECONDS FOLDER PROGRAM ARG…

LIFELINE is the reading end of a pipe that nobody writes to, so it closes however the asker dies. The deadline
covers an asker that is merely frozen. This file is run by path and imports nothing of ours, to start quickly.
"""

import os
import select
import shutil
import signal
import subprocess
import sys
import threading

CANNOT_START = 127


def _watch(lifeline: int, seconds: float, folder: str) -> None:
    poller = select.poll()
    poller.register(lifeline, select.POLLIN)
    poller.poll(seconds * 1000)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _main(lifeline: str, seconds: str, folder: str, *command: str) -> None:
    watcher = threading.Thread(target=_watch, args=(int(lifeline), float(seconds), folder), daemon=True)
    try:
        program = subprocess.Popen(command)
    except OSError:
        os._exit(CANNOT_START)
    watcher.start()
    os._exit(program.wait() & 0xFF)


if __name__ == "__main__":
    _main(*sys.argv[1:])
