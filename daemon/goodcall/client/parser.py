"""The argument parser, assembled from the modules in `commands`."""

import argparse
import importlib
import os

from goodcall import __version__
from goodcall.client import commands


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """The whole parser, or just enough for the command `only`, which is quicker to load."""
    parser = argparse.ArgumentParser(
        prog="goodcall",
        description="Captures your good calls from coding-agent transcripts.",
        epilog="New here? Start with: goodcall setup",
    )
    parser.add_argument("--version", action="version", version=f"goodcall {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = sorted(file[:-3] for file in os.listdir(commands.__path__[0]) if file.endswith(".py") and file[0] != "_")
    for name in [only] if only in names else names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        description = module.__doc__ or ""
        subparser = subparsers.add_parser(
            str(name),
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON for scripts")
