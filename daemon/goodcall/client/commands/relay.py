"""Run audit, review or gist for a coding agent. The skills of `goodcall integrate` use this.

What it prints reaches the agent's vendor, so it leaves out offline repos and the hosts that you have not shared.
It never prompts, and never calls your language model.
"""

import argparse
import os
import sys

from goodcall.client.parser import build_parser
from goodcall.protocol import connection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", choices=("claude", "codex"))
    parser.add_argument("command", choices=("audit", "review", "gist"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER, metavar="...", help="that command's own")


def run(args: argparse.Namespace) -> int:
    relayed = build_parser(only=args.command).parse_args([args.command, *args.arguments])
    relayed.model, relayed.no_model = False, True
    connection.speak_for(args.agent)
    if sys.stdin and sys.stdin.isatty():  # some agents give their commands a terminal, with nobody at it
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    status: int = relayed.run(relayed)
    return status
