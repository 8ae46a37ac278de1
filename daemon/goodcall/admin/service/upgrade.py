"""Replacing a daemon that still runs an older version than the one installed."""

import os
import re
import sys

from goodcall import __version__
from goodcall.admin.service.control import installed_service, restart
from goodcall.console.output import warn
from goodcall.errors import GoodcallError
from goodcall.locations import Locations, locate
from goodcall.store.files import read_bytes


def restart_if_older(running: str) -> bool:
    """Says whether it restarted the daemon. A newer one is left alone, or two installations would take turns."""
    if _numbers(running) >= _numbers(__version__) or _service_runs_another(locations := locate()):
        return False
    warn(f"restarting the daemon, which still runs version {running}")
    try:
        restart(locations)
    except GoodcallError as error:
        warn(str(error))
        return False
    return True


def command_to_replace(locations: Locations) -> str:
    """Returns the command that puts this installation's daemon in place of the one that runs."""
    return "goodcall service install" if _service_runs_another(locations) else "goodcall restart"


def _service_runs_another(locations: Locations) -> bool:
    service = installed_service(locations)
    return service is not None and os.fsencode(sys.executable) not in read_bytes(service.definition)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]
