"""Taking goodcall out of every agent and out of the service manager. The user's data stays."""

import sys

from goodcall.admin.service.control import uninstall
from goodcall.admin.service.reporting import run_and_report
from goodcall.console.output import warn
from goodcall.errors import EXIT_OK, GoodcallError
from goodcall.integration.agents import AGENTS
from goodcall.integration.installer import plan_uninstall
from goodcall.locations import locate


def uninstall_all(*, as_json: bool) -> int:
    """Removes all that it can, and returns the exit status."""
    locations, status, done = locate(), EXIT_OK, []
    for agent in AGENTS.values():
        try:
            plan = plan_uninstall(locations, agent)
            plan.apply(locations)
        except GoodcallError as error:  # one agent's broken settings are no reason to leave the daemon running
            warn(str(error))
            status = error.exit_status
        else:
            if plan.changes:
                done.append(f"Removed goodcall from {agent.title}.")
    program = f"The program itself is in {locations.shorten(sys.prefix)}; remove it the way you installed it."
    run_and_report(lambda locations: "\n".join([*done, uninstall(locations), program]), as_json=as_json)
    return status
