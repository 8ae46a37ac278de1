"""What the commands that start and stop the daemon print."""

import contextlib
import sys
from collections.abc import Callable

from goodcall.admin.service.control import installed_service
from goodcall.admin.service.process import answering_pid
from goodcall.console.output import print_json, say
from goodcall.errors import EXIT_OK
from goodcall.locations import Locations, locate


def run_and_report(action: Callable[[Locations], str], *, as_json: bool) -> int:
    """Prints the action's closing words, or for a script, how things stand after it."""
    if not as_json:
        say(action(locate()))
        return EXIT_OK
    with contextlib.redirect_stdout(sys.stderr):
        message = action(locate())
    locations = locate()  # setup may have moved them
    pid, service = answering_pid(), installed_service(locations)
    print_json(
        {
            "running": pid is not None,
            "pid": pid,
            "service": str(service.definition) if service else None,
            "store": str(locations.store),
            "sidecar": str(locations.sidecar),
            "message": message,
        }
    )
    return EXIT_OK
