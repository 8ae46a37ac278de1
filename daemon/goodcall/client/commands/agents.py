"""goodcall inside a coding agent."""

import argparse
import difflib
import os
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from goodcall.client.hook import run_hook
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import report, say, warn
from goodcall.console.prompts import confirm, has_terminal
from goodcall.errors import EXIT_OK, GoodcallError, UsageError

if TYPE_CHECKING:
    from goodcall.integration.agents import Agent
    from goodcall.integration.installer import InstallPlan, PlannedEdit
    from goodcall.integration.record import Installation
    from goodcall.locations import Locations

_RELAYED = ("word", "audit", "review", "gist", "brief")


def _add_agent_argument(parser: argparse.ArgumentParser) -> None:
    from goodcall.integration.agents import AGENTS, agent_name

    parser.add_argument("agent", type=agent_name, choices=tuple(AGENTS), metavar="AGENT", help=", ".join(AGENTS))


def _integrate_arguments(parser: argparse.ArgumentParser) -> None:
    _add_agent_argument(parser)
    parser.add_argument("--remove", action="store_true", help="take out all that was installed")
    parser.add_argument("--checks", action="store_true", help="add the three advisory outline checks to the hook")
    parser.add_argument("--recall", action="store_true", help="start each session with its project's kept calls")
    parser.add_argument(
        "--share",
        action="append",
        default=[],
        metavar="HOST",
        help="let the agent, and so its provider, see all of this host's sessions; may be repeated",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    add_json_flag(parser)


@command("integrate", _integrate_arguments)
def integrate_command(args: argparse.Namespace) -> int:
    """Put goodcall inside a coding agent, or take it out again.

    Registers the MCP server, with which the agent searches your calls and does "review judgment", audits, summaries
    and briefs. Claude Code and Codex also get skills for those, and a hook that shows each capture's line and tells
    the daemon when a session ends; --checks and --recall need that hook.
    Shows the changes first. Each run replaces the flags of the last. Capture works without any of it.
    """
    from goodcall.integration.faults import faults_of
    from goodcall.locations import locate

    locations = locate()
    plan = _plan(args, locations)
    if not args.json:
        _show(plan, locations)
    if not args.yes and (plan.changes or plan.installation):
        if args.json or not has_terminal():
            raise UsageError("nothing was changed. To go ahead without being asked, add --yes")
        if not confirm("Go ahead?"):
            say("Nothing was changed.")
            return EXIT_OK
    plan.apply(locations)
    agent, changed = plan.agent, [str(change.path) for change in plan.changes]
    text = f"Installed. {agent.first_use}" if plan.installation else f"Nothing of goodcall is left in {agent.title}."
    if plan.installation:
        for fault in faults_of(agent, plan.installation):
            warn(f"{fault.message}. To mend that: {fault.fix}")
        text += _rules_advice(agent, locations)
    return report({"agent": agent.name, "installed": not args.remove, "changed": changed}, text, as_json=args.json)


def _plan(args: argparse.Namespace, locations: "Locations") -> "InstallPlan":
    from goodcall.hosts import HOSTS
    from goodcall.integration.agents import AGENTS
    from goodcall.integration.installer import plan_install, plan_uninstall
    from goodcall.store.consent import why_not_set_up

    if args.remove:
        return plan_uninstall(locations, AGENTS[args.agent])
    if unknown := set(args.share) - HOSTS.keys():
        raise UsageError(f"--share: no such host: {min(unknown)}. The hosts are: {', '.join(HOSTS)}")
    if (args.checks or args.recall) and not AGENTS[args.agent].hooks:
        raise UsageError("--checks and --recall need goodcall's hook, which only claude and codex get")
    if reason := why_not_set_up(locations):
        raise GoodcallError(reason)
    return plan_install(locations, AGENTS[args.agent], checks=args.checks, recall=args.recall, hosts=args.share)


def _show(plan: "InstallPlan", locations: "Locations") -> None:
    for change in plan.changes:
        _show_change(change, locations.shorten(change.path))
    if plan.installation:
        say("\n".join(_what_it_will_see(plan.agent, plan.installation)))


def _what_it_will_see(agent: "Agent", installation: "Installation") -> Iterator[str]:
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


def _rules_advice(agent: "Agent", locations: "Locations") -> str:
    from goodcall.hosts import HOSTS, rules_file

    file = None if agent.hooks else rules_file(HOSTS[agent.host], str(locations.home), os.environ)
    return (
        f"\nTo give it your promoted rules in every session: goodcall rules export {shlex.quote(file)}" if file else ""
    )


def _show_change(change: "PlannedEdit", name: str) -> None:
    before, after = change.before, change.after
    say(f"{'create' if not before else 'change' if after or change.keeps_empty_file else 'remove'} {name}")
    if after and change.path.suffix != ".md":
        from goodcall.privacy.redaction import redact  # a settings line beside ours may hold a key

        lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
        say(redact("\n".join(f"    {line}" for line in lines if not line.startswith("@@"))))


def _relay_arguments(parser: argparse.ArgumentParser) -> None:
    _add_agent_argument(parser)
    parser.add_argument("--as-model", action="store_true", help="the agent answers the command's requests to a model")
    parser.add_argument("--by-tools", action="store_true", help="name MCP tools, not commands, as the next steps")
    parser.add_argument("command", choices=(*_RELAYED, "answer", "request"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...", help="that command's own")


@command("relay", _relay_arguments)
def relay_command(args: argparse.Namespace) -> int:
    """Run word, review, audit or gist for a coding agent.

    The skills and the MCP server use this.
    What it prints reaches the agent's vendor, so it leaves out offline repos and the hosts that you have not shared.
    It never prompts, and never calls your background model. With --as-model, a command that needs a model prints a
    request instead. The agent reads any further part with `request NAME PART`, and gives its answer to `answer NAME`
    on standard input, which prints the next request or the command's result.
    """
    from goodcall.client.relaying import relay

    relayed = [args.command, *args.arguments]
    return relay(args.agent, relayed, as_model=args.as_model, by_tools=args.by_tools, allowed=_RELAYED)


@command("mcp", _add_agent_argument)
def mcp_command(args: argparse.Namespace) -> int:
    """Serve goodcall's tools to an agent, over MCP.

    `goodcall integrate` registers this, and the agent starts it. It speaks on standard input and output.
    The tools search your calls, show one, list your promoted rules, and let the agent judge, review, audit, summarise
    and write a brief. They leave out offline repos and the hosts that you have not shared.
    """
    from goodcall.client.mcp.server import serve

    serve(args.agent)
    return EXIT_OK


def _hook_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=("claude", "codex"))
    parser.add_argument("--checks", action="store_true", help="also run the advisory outline checks")


@command("hook", _hook_arguments)
def hook_command(args: argparse.Namespace) -> int:
    """Answer an agent's hook.

    `goodcall integrate` sets this up; you do not run it yourself.
    Reads the agent's event from standard input, and always exits with 0.
    """
    return run_hook(args.agent, checks=args.checks)
