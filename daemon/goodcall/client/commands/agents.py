"""goodcall inside a coding agent."""

import argparse

from goodcall.client.hook import run_hook
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import report
from goodcall.console.prompts import has_terminal
from goodcall.errors import EXIT_OK, UsageError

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
    from goodcall.admin.integrating import carry_out_plan, is_agreed, plan_integration, show_plan
    from goodcall.integration.agents import AGENTS
    from goodcall.integration.installer import plan_uninstall
    from goodcall.locations import locate

    locations, agent = locate(), AGENTS[args.agent]
    if args.remove:
        plan = plan_uninstall(locations, agent)
    else:
        plan = plan_integration(locations, agent, checks=args.checks, recall=args.recall, hosts=args.share)
    if not args.json:
        show_plan(plan, locations)
    if not args.yes and (plan.changes or plan.installation):
        if args.json or not has_terminal():
            raise UsageError("nothing was changed. To go ahead without being asked, add --yes")
        if not is_agreed():
            return EXIT_OK
    result = {"agent": agent.name, "installed": not args.remove, "changed": [str(it.path) for it in plan.changes]}
    return report(result, carry_out_plan(plan, locations), as_json=args.json)


def _relay_arguments(parser: argparse.ArgumentParser) -> None:
    _add_agent_argument(parser)
    parser.add_argument("--as-model", action="store_true", help="the agent answers the command's requests to a model")
    parser.add_argument("--by-tools", action="store_true", help="name MCP tools, not commands, as the next steps")
    parser.add_argument("command", choices=(*_RELAYED, "answer", "request"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...", help="that command's own")


@command("relay", _relay_arguments)
def relay_command(args: argparse.Namespace) -> int:
    """Run word, review, audit, gist or brief for a coding agent.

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
