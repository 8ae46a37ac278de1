"""Builds the argument parser from the table in `commands`."""

import argparse
import importlib
import textwrap
from collections.abc import Callable

from goodcall import __version__
from goodcall.client.commands import GROUPS, MODULES
from goodcall.errors import UsageError
from goodcall.terminal import one_line

_AddArguments = Callable[[argparse.ArgumentParser], None]
_Run = Callable[[argparse.Namespace], int]

_commands: dict[str, tuple[_AddArguments, _Run]] = {}


def command(name: str, add_arguments: _AddArguments) -> Callable[[_Run], _Run]:
    """Registers the function that runs a command and returns its exit status."""

    def register(run: _Run) -> _Run:
        _commands[name] = add_arguments, run
        return run

    return register


def parse(arguments: list[str]) -> argparse.Namespace:
    name = arguments[0]
    if name == "help":
        return parse([*arguments[1:], "--help"])
    if name not in MODULES and not name.startswith("-"):
        import difflib

        likely = "".join(f" Did you mean {match}?" for match in difflib.get_close_matches(name, MODULES, n=1))
        raise UsageError(f"there is no command “{one_line(name, 40)}”.{likely} See: goodcall --help")
    return build_parser(only=name).parse_args(arguments)


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """Returns the whole parser, or just enough for the command `only`, which is quicker to load."""
    parser = _GroupedHelpParser(prog="goodcall")
    parser.add_argument("--version", action="version", version=f"goodcall {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True, parser_class=argparse.ArgumentParser)
    for name in [only] if only and only in MODULES else MODULES:
        add_arguments, run = _load(name)
        summary, details = _help_of(name)
        subparser = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary}\n{details}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        add_arguments(subparser)
        subparser.set_defaults(run=run)
    return parser


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON for scripts")


class _GroupedHelpParser(argparse.ArgumentParser):
    def format_help(self) -> str:
        lines = [self.format_usage(), "Captures your good calls from coding-agent transcripts."]
        for heading, names in GROUPS.items():
            lines += ["", f"{heading}:", *(f"  {name:12}{_help_of(name)[0].removesuffix('.')}" for name in names)]
        lines += ["", "`goodcall` alone says what is new, and `goodcall COMMAND --help` says more."]
        return "\n".join([*lines, "New here? Start with: goodcall setup", ""])


def _load(name: str) -> tuple[_AddArguments, _Run]:
    importlib.import_module(f"goodcall.client.commands.{MODULES[name]}")
    return _commands[name]


def _help_of(name: str) -> tuple[str, str]:
    """Returns the first line of a command's docstring, and the rest."""
    summary, _, details = (_load(name)[1].__doc__ or "").partition("\n")
    return summary, textwrap.dedent(details)
