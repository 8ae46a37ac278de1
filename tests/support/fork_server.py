"""Forks Python processes that have goodcall loaded already. `processes` is the tests' side of it.

fork_server.py CONNECTION           with the large libraries, for workers and the MCP server
fork_server.py CONNECTION WORKERS   without them, for commands and daemons, whose workers come from WORKERS
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import pkgutil
import re
import runpy
import select
import socket
import sys
import time

_LEFT_OUT = re.compile(r"__main__|\.encoder$")  # the encoder's runtime starts threads
_LARGE = re.compile(r"\.mcp\.|\.(?:web_)?worker$|\.screen\.(?:model|reading|features)$")


def load_goodcall(*, large):
    re._MAXCACHE = 5000  # room for all its regexes, for a process that imports it again
    for module in pkgutil.walk_packages(importlib.import_module("goodcall").__path__, "goodcall."):
        if not _LEFT_OUT.search(module.name) and large == bool(_LARGE.search(module.name)):
            importlib.import_module(module.name)
    gc.collect()
    gc.freeze()


def unload_goodcall():
    for name in [name for name in sys.modules if name.partition(".")[0] == "goodcall"]:
        del sys.modules[name]


def serve(tests):
    """Forks for each request, and reports the process's id, then its exit status. Returns only in a new process."""
    children = {}  # the id and the report of each, by a descriptor that is ready when it ends
    while True:
        for ready in select.select([tests, *children], [], [])[0]:
            if ready is not tests:
                pid, report = children.pop(ready)
                _tell(report, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
                _close(ready, report)
                continue
            message, descriptors, _, _ = socket.recv_fds(tests, 1 << 20, 4)
            if not message:
                os._exit(0)
            *streams, report = descriptors
            if not (pid := os.fork()):
                tests.close()
                _close(report, *children, *(report for _, report in children.values()))
                return json.loads(message), streams
            children[os.pidfd_open(pid)] = pid, report
            _tell(report, pid)
            _close(*streams)


def _tell(report, number):
    with contextlib.suppress(BrokenPipeError):  # the test is over
        os.write(report, b"%12d" % number)


def _close(*descriptors):
    for descriptor in descriptors:
        os.close(descriptor)


def take_on(request, streams):
    """Gives this process what a fresh one would have inherited."""
    for number, (name, stream) in enumerate(zip(("stdin", "stdout", "stderr"), streams, strict=True)):
        os.dup2(stream, number)
        os.close(stream)
        old, buffering = getattr(sys, name), 1 if name == "stderr" else -1
        setattr(sys, name, open(number, old.mode, buffering, old.encoding, old.errors, "\n", closefd=False))  # noqa: SIM115
    os.environ.clear()
    os.environ.update(request["env"])
    time.tzset()
    os.chdir(request["cwd"])
    if request["umask"] >= 0:
        os.umask(request["umask"])
    if request["start_new_session"]:
        os.setsid()
    sys.orig_argv = request["command"]


def run(arguments):
    """Does what `python -P ARGUMENTS` does."""
    match arguments:
        case ["-m", module, *rest]:
            sys.argv = [module, *rest]
            if module != "goodcall":
                del sys.modules[module]  # it runs again, as the main module
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            sys.argv = ["-c", *rest]
            unload_goodcall()  # the code may replace a name before other modules import it
            exec(code, {"__name__": "__main__"})
        case _:
            sys.argv = arguments
            runpy.run_path(arguments[0], run_name="__main__")


def main():
    status = None

    @atexit.register  # first, so it runs last: after threads are joined, but before every library is taken apart
    def leave():
        if isinstance(status, int):
            sys.stdout.flush()
            os._exit(status)

    tests, *workers = (socket.socket(fileno=int(number)) for number in sys.argv[1:])
    load_goodcall(large=not workers)
    if workers:
        runpy.run_path(os.path.join(os.path.dirname(__file__), "forked.py"))["fork_workers"](lambda: workers[0])
    request, streams = serve(tests)
    take_on(request, streams)
    try:
        run(request["arguments"])
    except SystemExit as end:
        status = end.code
        raise


if __name__ == "__main__":
    main()
