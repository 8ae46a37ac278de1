"""Offers the way to a strong model that needs none in the background: the agent in the conversation."""

from goodcall.admin.integrating import carry_out_plan, is_agreed, plan_integration, show_plan
from goodcall.console.output import say, warn
from goodcall.console.prompts import confirm
from goodcall.errors import GoodcallError
from goodcall.integration.agents import AGENTS, AGENTS_WITH_SKILLS, Agent
from goodcall.integration.record import read_installation
from goodcall.locations import Locations
from goodcall.models.language.programs import find_program


def offer_integration(locations: Locations, *, interactive: bool) -> None:
    if any(read_installation(locations, agent) for agent in AGENTS.values()):
        return
    say(
        "Your coding agent can word your good calls in the conversation instead,\nwhen you say "
        f'"review judgment".\nTo give it that skill: goodcall integrate {"|".join(AGENTS_WITH_SKILLS)}'
    )
    for agent in AGENTS_WITH_SKILLS.values() if interactive else ():
        if find_program(agent.name) and confirm(f"Show what that changes in {agent.title}?", default=True):
            _integrate(locations, agent)
    say()


def _integrate(locations: Locations, agent: Agent) -> None:
    try:
        plan = plan_integration(locations, agent)
        show_plan(plan, locations)
        if is_agreed():
            say(carry_out_plan(plan, locations))
    except GoodcallError as error:  # an agent's broken settings are no reason to abandon setup
        warn(str(error))
