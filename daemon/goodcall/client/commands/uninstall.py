"""Stop the daemon, and remove its service, hooks and skills. Your data is kept."""

import argparse
import sys
from typing import TYPE_CHECKING

from goodcall.client.parser import add_json_flag
from goodcall.console.output import warn
from goodcall.errors import EXIT_OK, GoodcallError

if TYPE_CHECKING:
    from goodcall.locations import Locations

add_arguments = add_json_flag


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.control import uninstall
    from goodcall.admin.service.outcome import carry_out
    from goodcall.integration.agents import AGENTS
    from goodcall.integration.installer import plan_removal

    status = EXIT_OK

    def remove_all(locations: "Locations") -> str:
        nonlocal status
        done = []
        for agent in AGENTS.values():
            try:
                plan = plan_removal(locations, agent)
                plan.apply(locations)
            except GoodcallError as error:  # one agent's broken settings are no reason to leave the daemon running
                warn(str(error))
                status = error.exit_status
            else:
                if plan.changes:
                    done.append(f"Removed the hook and skills from {agent.title}.")
        program = f"The program itself is in {locations.shorten(sys.prefix)}; remove it the way you installed it."
        return "\n".join([*done, uninstall(locations), program])

    carry_out(remove_all, as_json=args.json)
    return status
