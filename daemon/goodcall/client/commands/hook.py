"""Answer an agent's hook. `goodcall integrate` sets this up; you do not run it yourself.

Reads the agent's event from standard input, and always exits with 0.
"""

import argparse

from goodcall.client.hook import run_hook


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=("claude", "codex"))
    parser.add_argument("--checks", action="store_true", help="also run the advisory outline checks")


def run(args: argparse.Namespace) -> int:
    return run_hook(checks=args.checks)
