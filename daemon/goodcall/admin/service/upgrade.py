"""Replacing a daemon that still runs an older version than the one installed."""

import os
import re
import sys

from goodcall import __version__
from goodcall.admin.service.control import installed_service, restart
from goodcall.console.output import warn
from goodcall.errors import GoodcallError
from goodcall.locations import locate
from goodcall.store.files import read_bytes


def restart_if_older(running: str) -> bool:
    """Says whether it restarted the daemon. A newer one is left alone, or two installations would take turns."""
    if _numbers(running) >= _numbers(__version__):
        return False
    locations = locate()
    service = installed_service(locations)
    if service and os.fsencode(sys.executable) not in read_bytes(service.definition):
        warn("the service runs another installation of goodcall. To use this one: goodcall service install")
        return False
    warn(f"restarting the daemon, which still runs version {running}")
    try:
        restart(locations)
    except GoodcallError as error:
        warn(str(error))
        return False
    return True


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
