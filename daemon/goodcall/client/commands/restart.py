"""Stop the daemon and start it again.

Use it after an upgrade. If the config is bad, the running daemon is left alone.
"""

import argparse

from goodcall.client.output import say
from goodcall.errors import EXIT_OK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    from goodcall.client.lifecycle.control import restart
    from goodcall.locations import locate

    say(restart(locate()))
    return EXIT_OK
