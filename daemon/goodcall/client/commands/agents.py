"""goodcall inside a coding agent."""

import argparse
import difflib
from typing import TYPE_CHECKING

from goodcall.client.hook import run_hook
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import report, say
from goodcall.console.prompts import confirm, has_terminal
from goodcall.errors import EXIT_OK, GoodcallError, UsageError

if TYPE_CHECKING:
    from goodcall.integration.installer import Change, Plan
    from goodcall.locations import Locations

_RELAYED = ("word", "audit", "review", "gist", "brief")


def _integrate_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=("claude", "codex"))
    parser.add_argument("--remove", action="store_true", help="take out all that was installed")
    parser.add_argument("--checks", action="store_true", help="add the three advisory outline checks to the hook")
    parser.add_argument(
        "--share",
        action="append",
        default=[],
        metavar="HOST",
        help="let the skills quote all of this host's transcripts to the agent's vendor; may be repeated",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="do not ask")
    add_json_flag(parser)


@command("integrate", _integrate_arguments)
def integrate_command(args: argparse.Namespace) -> int:
    """Put goodcall inside Claude Code or Codex, or take it out again.

    Installs a hook that shows each capture's line and tells the daemon when a session ends, and skills for
    "/audit style", "review judgment" and "gist this". Shows the changes first. Capture works without any of it.
    """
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
    return report({"agent": agent.name, "installed": not args.remove, "changed": changed}, text, as_json=args.json)


def _plan(args: argparse.Namespace, locations: "Locations") -> "Plan":
    from goodcall.hosts import HOSTS
    from goodcall.integration.agents import AGENTS
    from goodcall.integration.installer import plan_install, plan_removal
    from goodcall.store.consent import why_not_set_up

    if args.remove:
        return plan_removal(locations, AGENTS[args.agent])
    if unknown := set(args.share) - HOSTS.keys():
        raise UsageError(f"--share: no such host: {min(unknown)}. The hosts are: {', '.join(HOSTS)}")
    if reason := why_not_set_up(locations):
        raise GoodcallError(reason)
    return plan_install(locations, AGENTS[args.agent], checks=args.checks, hosts=args.share)


def _show(plan: "Plan", locations: "Locations") -> None:
    for change in plan.changes:
        _show_change(change, locations.shorten(change.path))
    if plan.installation:
        say(
            f"When you use a skill, what it prints goes to {plan.agent.vendor}: redacted quotes from your "
            f"{' and '.join(plan.installation.hosts)} transcripts, and never from offline_repos.\n"
            "The hook's line is shown to you alone."
        )


def _show_change(change: "Change", name: str) -> None:
    before, after = change.before, change.after
    say(f"{'change' if before and after else 'create' if after else 'remove'} {name}")
    if after and change.path.suffix == ".json":
        from goodcall.privacy.redaction import redact  # a settings line beside ours may hold a key

        lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm=""))[2:]
        say(redact("\n".join(f"    {line}" for line in lines if not line.startswith("@@"))))


def _relay_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=("claude", "codex"))
    parser.add_argument("--as-model", action="store_true", help="the agent answers the command's requests to a model")
    parser.add_argument("command", choices=(*_RELAYED, "answer", "request"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...", help="that command's own")


@command("relay", _relay_arguments)
def relay_command(args: argparse.Namespace) -> int:
    """Run word, review, audit or gist for a coding agent.

    The skills of `goodcall integrate` use this.
    What it prints reaches the agent's vendor, so it leaves out offline repos and the hosts that you have not shared.
    It never prompts, and never calls your background model. With --as-model, a command that needs a model prints a
    request instead. The agent reads any further part with `request NAME PART`, and gives its answer to `answer NAME`
    on standard input, which prints the next request or the command's result.
    """
    from goodcall.client.relaying import relay

    return relay(args.agent, [args.command, *args.arguments], as_model=args.as_model, allowed=_RELAYED)


def _hook_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=("claude", "codex"))
    parser.add_argument("--checks", action="store_true", help="also run the advisory outline checks")


@command("hook", _hook_arguments)
def hook_command(args: argparse.Namespace) -> int:
    """Answer an agent's hook.

    `goodcall integrate` sets this up; you do not run it yourself.
    Reads the agent's event from standard input, and always exits with 0.
    """
    return run_hook(checks=args.checks)
