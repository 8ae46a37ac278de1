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
