"""A scratch home with the real daemon in it, and the means to watch that process."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil
from watchdog.events import FileOpenedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from benchmarks.transcripts import Transcript

GOODCALL = str(Path(sys.executable).with_name("goodcall"))

_GOOD_CALL = "Don't cache the response, because the prices change every minute."
_PASSED_ON = ("PATH", "LANG", "HF_", "SSL_", "REQUESTS_CA")


class Rig:
    def __init__(self, home: Path, command: Sequence[str]) -> None:
        self.home, self.command = home, command
        self.env = {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)}
        self.env.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        self.env["HOME"] = str(home)
        self.store = home / ".agents/judgment-evidence.jsonl"
        self.sidecar = home / ".agents-local/judgment-evidence.jsonl"
        self.started = 0.0  # when the daemon was, by `time.perf_counter`
        self._captures = 0
        (home / ".claude/projects").mkdir(parents=True)

    def run(self, *command: str, input: bytes = b"") -> float:
        """How many seconds the whole process took."""
        start = time.perf_counter()
        done = subprocess.run(command, env=self.env, cwd=self.home, input=input, stdout=subprocess.DEVNULL)
        if done.returncode not in (0, 3):
            raise SystemExit(f"{command[:3]} exited with {done.returncode}")
        return time.perf_counter() - start

    @contextlib.contextmanager
    def daemon(self) -> Iterator[psutil.Process]:
        self.run(*self.command, "setup", "--yes", "--no-service")
        self.started = time.perf_counter()
        with subprocess.Popen([*self.command, "run"], env=self.env) as process:
            try:
                while not self._answers():
                    if process.poll() is not None:
                        raise SystemExit("the daemon did not start")
                    time.sleep(0.05)
                yield psutil.Process(process.pid)
            finally:
                process.terminate()

    @contextlib.contextmanager
    def transcripts_opened(self, folder: Path | None = None) -> Iterator[set[str | bytes]]:
        """Collects the transcripts that any process opens meanwhile. Only Linux reports them."""
        opened: set[str | bytes] = set()

        class Collector(FileSystemEventHandler):
            def on_any_event(self, event: FileSystemEvent) -> None:
                opened.add(event.src_path)

        observer = Observer()
        observer.schedule(
            Collector(), str(folder or self.home / ".claude"), recursive=True, event_filter=[FileOpenedEvent]
        )
        observer.start()
        try:
            yield opened
        finally:
            observer.stop()

    def status(self, *, fresh_look: bool = True) -> Any:
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as replies:
            connection.connect(str(self.home / ".agents-local/goodcall/goodcall.sock"))
            request = {"v": 1, "method": "status", "params": {"fresh_look": fresh_look}}
            connection.sendall(json.dumps(request).encode() + b"\n")
            return json.loads(replies.readline())["result"]

    def catching_up(self) -> Iterator[Any]:
        """Yields the daemon's status five times a second. The last is the first that says `caught_up`."""
        while True:
            yield (status := self.status())
            if status["caught_up"]:
                return
            if status["problems"]:
                raise SystemExit(f"the daemon cannot catch up: {status['problems'][0]['message']}")
            time.sleep(0.2)

    def catch_up(self) -> Any:
        *_, status = self.catching_up()
        return status

    def capture_seconds(self) -> float:
        """From writing a turn's line until its entry is in the main store. The append is synced as it appears."""
        self._captures += 1
        transcript, size = Transcript(10**9 + self._captures, datetime.now(UTC), "/work/live"), self._store_size()
        data = transcript.reply() + transcript.typed(_GOOD_CALL, datetime.now(UTC))
        path = transcript.path_in(self.home)
        start = time.perf_counter()
        path.write_bytes(data)
        while self._store_size() == size:
            if time.perf_counter() - start > 60:
                raise SystemExit("a capture never reached the store")
            time.sleep(0.001)
        with self.store.open("rb") as file:
            os.fsync(file.fileno())  # returns once the daemon's own sync would have
        return time.perf_counter() - start

    def _store_size(self) -> int:
        return self.store.stat().st_size if self.store.exists() else 0

    def _answers(self) -> bool:
        try:
            return bool(self.status(fresh_look=False))
        except OSError:
            return False


@contextlib.contextmanager
def scratch_rig(command: Sequence[str] = (GOODCALL,)) -> Iterator[Rig]:
    with tempfile.TemporaryDirectory(prefix="gcbench", dir="/tmp") as folder:  # short, to fit a socket path
        yield Rig(Path(folder).resolve(), command)


def mebibytes(daemon: psutil.Process, *, children: bool = True) -> float:
    processes = [daemon, *(daemon.children(recursive=True) if children else ())]
    resident = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):  # a child leaves when idle
            resident += process.memory_info().rss
    return resident / 2**20


def cpu_seconds(daemon: psutil.Process) -> float:
    return float(sum(sum(process.cpu_times()[:4]) for process in (daemon, *daemon.children(recursive=True))))
