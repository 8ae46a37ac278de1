"""What is going wrong right now, for `status` to show."""

import contextlib
from collections.abc import Iterator, Mapping

import structlog

from goodcall.errors import describe
from goodcall.protocol.status import Problem

log = structlog.get_logger()


class Problems:
    def __init__(self, known: Mapping[str, str] | None = None) -> None:
        self._by_area = dict(known or {})

    @contextlib.contextmanager
    def watching(self, area: str) -> Iterator[None]:
        """Absorbs a failure and notes it until the same work succeeds. A lasting failure is logged once."""
        try:
            yield
        except Exception as error:
            if self._by_area.get(area) != describe(error):
                log.exception("failing", area=area)
            self._by_area[area] = describe(error)
        else:
            if self._by_area.pop(area, None):
                log.info("recovered", area=area)

    def listed(self) -> list[Problem]:
        """Lists each cause once, though it often stops several areas."""
        areas = {message: area for area, message in reversed(self._by_area.copy().items())}
        return [{"area": area, "message": message} for message, area in areas.items()]
