"""Start the daemon in the background.

It runs as a service if one is installed, and detached otherwise. The command returns once the daemon answers.
"""

import argparse

from goodcall.client.output import say
from goodcall.errors import EXIT_OK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    from goodcall.client.lifecycle.control import start
    from goodcall.locations import locate

    say(start(locate()))
    return EXIT_OK
