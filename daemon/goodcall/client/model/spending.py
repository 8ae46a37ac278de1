"""Showing what a request would cost before it is made."""

from goodcall.protocol.model import Spending
from goodcall.terminal import counted


def describe_plan(plan: Spending, noun: str) -> str:
    """`plan` is the daemon's answer to a dry run."""
    estimate = plan.estimate
    lines = [f"{counted(plan.turns, noun)} to send: {estimate}." if plan.turns else f"No {noun}s to send."]
    if not estimate.fits:
        lines.append("What does not fit today's budget is sent on the following days.")
    if plan.withheld:
        lines.append(
            f"{counted(plan.withheld, noun)} withheld: offline_repos, or an agent that `goodcall model hosts` omits."
        )
    return "\n".join(lines)
