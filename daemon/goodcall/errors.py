"""Errors meant for the user, and the exit statuses that go with them."""

EXIT_OK = 0
EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_DAMAGED_INPUT = 3


class GoodcallError(Exception):
    """Its message names the cause and is safe to print and log: it never holds transcript text."""

    code = "failed"
    exit_status = EXIT_FAILED
    details: object = None  # JSON for a client that can act on this error
    advice: dict[str, str] | None = None  # the `name` of what a client may suggest, and the words to fill in

    def advising(self, name: str, **subjects: object) -> "GoodcallError":
        self.advice = {"name": name} | {key: str(value) for key, value in subjects.items()}
        return self


class UsageError(GoodcallError):
    """A command or request that cannot be carried out as given."""

    code = "usage"
    exit_status = EXIT_USAGE


class ConfigError(UsageError):
    code = "config"


class StoreError(GoodcallError):
    """A file of ours could not be read or written. Its old bytes are intact."""

    code = "store"


class NotRunningError(GoodcallError):
    code = "not_running"


def describe(error: BaseException) -> str:
    """An error in words that are safe to keep. Other exceptions' messages may quote what was being processed."""
    if isinstance(error, GoodcallError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"unexpected {type(error).__name__}"


def trace_of(error: BaseException) -> list[str]:
    """Where an error happened, with neither its message nor any variable's value."""
    import traceback

    frames = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_code.co_filename.rpartition('/')[2]}:{line} {frame.f_code.co_name}" for frame, line in frames]
