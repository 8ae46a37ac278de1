"""What came of a call, in words for a terminal."""

import re

from goodcall.outcome import Outcome
from goodcall.terminal import counted, one_line

_LAYOUT = re.compile(r"\n[`|#]")


def result_lines(outcome: Outcome | None) -> list[str]:
    """Returns a line for each commit and pull request."""
    if outcome is None:
        return []
    commits = [("commit", commit.hash and commit.hash[:7], commit.subject) for commit in outcome.commits]
    requests = [
        ("pull request", request.status and f"({request.status})", request.title, request.url)
        for request in outcome.pull_requests
    ]
    return [one_line(" ".join(filter(None, parts))) for parts in (*commits, *requests)]


def result_count(outcome: Outcome | None) -> str:
    """Returns something like "2 commits, 1 PR", or nothing."""
    counts = {"commit": len(outcome.commits), "PR": len(outcome.pull_requests)} if outcome else {}
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


def reply_opening(reply: str, limit: int) -> str:
    """Returns the prose before any code, table or heading, which one line would garble."""
    return one_line(_LAYOUT.split(reply, maxsplit=1)[0], limit)


def outcome_line(outcome: Outcome | None, width: int = 100) -> str:
    """Returns the first result, or else how the agent's reply began, or nothing."""
    if results := result_lines(outcome):
        return one_line(results[0], width) + (f" (and {len(results) - 1} more)" if len(results) > 1 else "")
    return f"the agent: “{reply_opening(outcome.reply, width)}”" if outcome and outcome.reply else ""
