"""Offers the way to a strong model that needs none in the background: the agent in the conversation."""

import subprocess
import sys

from goodcall.console.output import say
from goodcall.console.prompts import confirm
from goodcall.integration.agents import AGENTS, AGENTS_WITH_SKILLS
from goodcall.integration.record import read_installation
from goodcall.locations import Locations
from goodcall.models.language.programs import find_program


def offer_integration(locations: Locations, *, interactive: bool) -> None:
    if any(read_installation(locations, agent) for agent in AGENTS.values()):
        return
    say(
        "Your coding agent can word your good calls in the conversation instead, when you say "
        f'"review judgment".\nTo give it that skill: goodcall integrate {"|".join(AGENTS_WITH_SKILLS)}'
    )
    for agent in AGENTS_WITH_SKILLS.values() if interactive else ():
        if find_program(agent.name) and confirm(f"Show what that changes in {agent.title}?", default=True):
            # The command lists its changes, and asks before it makes any.
            subprocess.run([sys.executable, "-P", "-m", "goodcall", "integrate", agent.name], check=False)
    say("")
