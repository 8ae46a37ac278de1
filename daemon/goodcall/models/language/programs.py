"""Running an agent's own program as the model: in an empty folder, for a bounded time, leaving nothing behind."""

import contextlib
import glob
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from goodcall.models.language import guard
from goodcall.models.language.exchange import MAX_REPLY_BYTES, POLL_SECONDS, CallLimits
from goodcall.models.language.failures import ModelError
from goodcall.settings import ModelSettings

_USUAL_FOLDERS = ("~/.local/bin", "~/.claude/local", "~/.npm-global/bin", "~/.bun/bin", "~/.volta/bin")
# One for each version of Node, so a service's PATH may name one that is gone.
_NODE_FOLDERS = (
    "~/.nvm/versions/node/*/bin",
    "~/.config/nvm/versions/node/*/bin",
    "~/.local/share/fnm/node-versions/*/installation/bin",
    "~/Library/Application Support/fnm/node-versions/*/installation/bin",
    "~/.fnm/node-versions/*/installation/bin",
)
_NOT_PASSED_ON = (
    # Set when goodcall is run inside an agent's session, or by systemd. The program must not take them for its own.
    *("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT", "CODEX_THREAD_ID", "NOTIFY_SOCKET"),
    "OPENAI_BASE_URL",  # the user is told that Codex calls OpenAI
)
_UNKNOWN_FLAG_SIGNS = ("unknown option", "unexpected argument")
_GUARD_GRACE_SECONDS = 5


@dataclass(frozen=True)
class ProgramResult:
    status: int
    stdout: bytes
    stderr: str


def find_program(name: str) -> str | None:
    by_version = [folder for pattern in _NODE_FOLDERS for folder in glob.glob(os.path.expanduser(pattern))]
    newest_first = sorted(filter(os.path.isdir, by_version), key=os.path.getmtime, reverse=True)
    folders = [*os.get_exec_path(), *map(os.path.expanduser, _USUAL_FOLDERS), *newest_first]
    program = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))
    return program and _lasting(program)


def program_of(model: ModelSettings) -> str:
    """The program to run. One that has moved is looked for again, unless its name shows it to be the user's own."""
    saved = model.program
    if saved and (os.path.exists(saved) or saved.name != model.backend):
        return _lasting(str(saved))
    if program := find_program(model.backend) or (saved and str(saved)):
        return program
    raise ModelError("unavailable", f"the {model.backend} program is not on PATH. Install it, or set model.program.")


@contextlib.contextmanager
def empty_folder() -> Iterator[Path]:
    """Yields a folder outside the home folder and any repository, so the program finds no instructions above it."""
    try:
        with tempfile.TemporaryDirectory(prefix="goodcall-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        raise ModelError("unavailable", f"cannot run the model's program: {error.strerror}") from None


def run_program(
    command: list[str], folder: Path, limits: CallLimits, *, stdin: str = "", variables: Mapping[str, str] = {}
) -> ProgramResult:
    environment = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED_ON} | dict(variables)
    # A program installed by npm needs the `node` beside it, which a service's PATH may lack.
    environment["PATH"] = os.pathsep.join([*os.get_exec_path(), os.path.dirname(command[0])])
    with contextlib.ExitStack() as stack:
        # Files with no name rather than pipes: none can fill up, or be held open by a stray grandchild.
        given, out, err = (stack.enter_context(tempfile.TemporaryFile(dir=folder)) for _ in range(3))
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        lifeline, held = os.pipe()
        stack.callback(os.close, lifeline)
        stack.callback(os.close, held)
        limit = limits.seconds + _GUARD_GRACE_SECONDS
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", guard.__file__, str(lifeline), str(limit), str(folder), *command],
            stdin=given,
            stdout=out,
            stderr=err,
            cwd=folder,
            env=environment,
            pass_fds=[lifeline],
            start_new_session=True,
        )
        stack.callback(_end_group, process)
        while process.poll() is None:
            limits.check()
            if any(os.fstat(file.fileno()).st_size > MAX_REPLY_BYTES for file in (out, err)):
                raise ModelError("bad_answer", f"{command[0]} wrote far more than an answer")
            time.sleep(POLL_SECONDS)
        if process.returncode == guard.CANNOT_START:
            raise ModelError("unavailable", f"cannot start {command[0]}. Check that it runs, or set model.program.")
        return ProgramResult(process.returncode, _contents(out), _contents(err).decode(errors="replace"))


def check_flags_known(finished: ProgramResult, name: str, oldest: str) -> None:
    """An older program lacks the flags that take its tools away, and is never run without them."""
    if finished.status and any(sign in finished.stderr for sign in _UNKNOWN_FLAG_SIGNS):
        raise too_old(name, oldest)


def too_old(name: str, oldest: str) -> ModelError:
    return ModelError("unavailable", f"this {name} is too old to be run without tools. Update it to {oldest} or newer.")


def _lasting(program: str) -> str:
    """Resolves the link that fnm makes for each shell. Any other link is kept, since it follows upgrades."""
    folder, name = os.path.split(program)
    return os.path.join(os.path.realpath(folder), name) if "fnm_multishells" in folder else program


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _contents(file: IO[bytes]) -> bytes:
    return os.pread(file.fileno(), MAX_REPLY_BYTES, 0)
