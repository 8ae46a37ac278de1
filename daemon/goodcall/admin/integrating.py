"""Putting goodcall inside a coding agent, after showing what that changes and what the agent will see."""

import difflib
import os
import shlex
from collections.abc import Iterator, Sequence

from goodcall.console.output import say, warn
from goodcall.console.prompts import confirm
from goodcall.errors import GoodcallError, UsageError
from goodcall.hosts import HOSTS, rules_file
from goodcall.integration.agents import Agent
from goodcall.integration.faults import faults_of
from goodcall.integration.installer import InstallPlan, PlannedEdit, plan_install
from goodcall.integration.record import Installation
from goodcall.locations import Locations
from goodcall.store.consent import why_not_set_up
from goodcall.terminal import one_line


def plan_integration(
    locations: Locations, agent: Agent, *, checks: bool = False, recall: bool = False, hosts: Sequence[str] = ()
) -> InstallPlan:
    """Checks the options and the consent, and returns what installing would change."""
    if unknown := set(hosts) - HOSTS.keys():
        raise UsageError(f"--share: no such host: {one_line(min(unknown), 40)}. The hosts are: {', '.join(HOSTS)}")
    if (checks or recall) and not agent.hooks:
        raise UsageError("--checks and --recall need goodcall's hook, which only claude and codex get")
    if reason := why_not_set_up(locations):
        raise GoodcallError(reason)
    return plan_install(locations, agent, checks=checks, recall=recall, hosts=hosts)


def show_plan(plan: InstallPlan, locations: Locations) -> None:
    for change in plan.changes:
        _show_change(change, locations.shorten(change.path))
    if plan.installation:
        say("\n".join(_what_it_will_see(plan.agent, plan.installation)))


def is_agreed() -> bool:
    """Asks whether to go ahead with the plan that was shown."""
    if not (agreed := confirm("Go ahead?")):
        say("Nothing was changed.")
    return agreed


def carry_out_plan(plan: InstallPlan, locations: Locations) -> str:
    """Makes the changes, warns of what would keep them from working, and returns the closing words."""
    plan.apply(locations)
    if not plan.installation:
        return f"Nothing of goodcall is left in {plan.agent.title}."
    for fault in faults_of(plan.agent, plan.installation):
        warn(f"{fault.message}. To mend that: {fault.fix}")
    return f"Installed. {plan.agent.first_use}{_rules_advice(plan.agent, locations)}"


def _what_it_will_see(agent: Agent, installation: Installation) -> Iterator[str]:
    yield (
        f"{agent.title} will be able to search your calls and turns in all projects. What goodcall "
        f"shows it goes to {agent.vendor or 'whichever provider it runs on'}: redacted quotes from your "
        f"{' and '.join(installation.hosts)} transcripts, and never from offline_repos."
    )
    if not (agent.vendor or installation.on_any_provider):
        yield (
            "Of its own sessions, it sees only those that ran on the provider of its last 30 minutes, and none if "
            f"goodcall cannot tell which that is. To let it see them all, add: --share {agent.host}"
        )
    if installation.recall:
        yield "Each session will start with a few kept calls of its project, in at most 400 tokens."
    if agent.hooks:
        yield "The hook's line about a capture is shown to you alone."


def _rules_advice(agent: Agent, locations: Locations) -> str:
    file = None if agent.hooks else rules_file(HOSTS[agent.host], str(locations.home), os.environ)
    return (
        f"\nTo give it your promoted rules in every session: goodcall rules export {shlex.quote(file)}" if file else ""
    )


def _show_change(change: PlannedEdit, name: str) -> None:
    before, after = change.before, change.after
    say(f"{'create' if not before else 'change' if after or change.keeps_empty_file else 'remove'} {name}")
    if after and change.path.suffix != ".md":
        from goodcall.privacy.redaction import redact  # a settings line beside ours may hold a key

        lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
        say(redact("\n".join(f"    {line}" for line in lines if not line.startswith("@@"))))
