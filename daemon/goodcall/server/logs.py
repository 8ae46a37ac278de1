"""The daemon's log: JSON lines that never hold transcript text."""

import logging
import logging.handlers
import sys
import threading
from pathlib import Path
from types import TracebackType

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from goodcall.errors import GoodcallError, describe, trace_of

_MAX_LOG_BYTES = 2 * 1024 * 1024


def start_logging(path: Path) -> None:
    shared: list[Processor] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper(fmt="iso", utc=True)]
    structlog.configure(
        processors=[*shared, _replace_exception, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda *_: logging.getLogger("goodcall"),
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
    )
    formatter = structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[*shared, _replace_exception],
        processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, structlog.processors.JSONRenderer()],
    )
    handlers: list[logging.Handler] = [
        logging.handlers.RotatingFileHandler(path, maxBytes=_MAX_LOG_BYTES, backupCount=1, delay=False)
    ]
    if sys.stderr.isatty():
        handlers.append(logging.StreamHandler())
    for handler in handlers:
        handler.setFormatter(formatter)
    logging.basicConfig(handlers=handlers, level=logging.WARNING, force=True)
    logging.getLogger("goodcall").setLevel(logging.INFO)
    logging.raiseExceptions = False  # a full disk must not turn each log line into a traceback
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda hook: _log_uncaught(hook.exc_type, hook.exc_value, hook.exc_traceback)


def _log_uncaught(kind: type[BaseException], error: BaseException | None, _: TracebackType | None) -> None:
    structlog.get_logger().critical("crashed", exc_info=error or kind())


def _replace_exception(_logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
    """Keeps where an exception happened, and drops its message and local variables."""
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        event["error"] = describe(error)
        if not isinstance(error, GoodcallError):
            event["trace"] = trace_of(error)
    return event
