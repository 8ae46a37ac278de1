"""The daemon process: wiring, watcher, scheduler and socket."""

import sys

# structlog loads rich and pygments if it finds them, for coloured tracebacks that the daemon never prints: 3.5 MiB.
if "rich" not in sys.modules:
    sys.modules["rich"] = None  # type: ignore[assignment]
    try:
        import structlog  # noqa: F401
    finally:
        del sys.modules["rich"]
