"""Stop the daemon, and remove its service, hooks and skills. Your data is kept."""

import argparse
import sys

from goodcall.client.output import say, warn
from goodcall.errors import EXIT_OK, GoodcallError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    from goodcall.client.lifecycle.control import uninstall
    from goodcall.integration.agents import AGENTS
    from goodcall.integration.installer import plan_removal
    from goodcall.locations import locate

    locations, status = locate(), EXIT_OK
    for agent in AGENTS.values():
        try:
            plan = plan_removal(locations, agent)
            plan.apply(locations)
        except GoodcallError as error:  # one agent's broken settings are no reason to leave the daemon running
            warn(str(error))
            status = error.exit_status
        else:
            if plan.changes:
                say(f"Removed the hook and skills from {agent.title}.")
    say(uninstall(locations))
    say(f"The program itself is in {locations.shorten(sys.prefix)}; remove it the way you installed it.")
    return status
