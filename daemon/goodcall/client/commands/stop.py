"""Stop the daemon.

Turns that you type meanwhile are read when it next starts. To have them never kept, use `goodcall pause`.
"""

import argparse

from goodcall.client.output import say
from goodcall.errors import EXIT_OK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    from goodcall.client.lifecycle.control import stop
    from goodcall.locations import locate

    say(stop(locate()))
    return EXIT_OK
