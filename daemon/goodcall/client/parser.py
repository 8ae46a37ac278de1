"""Builds the argument parser from the table in `commands`."""

import argparse
import importlib
import re
import textwrap
from collections.abc import Callable, Iterable
from functools import partial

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
    """Parses a command line, loading only the command that it names."""
    name, *rest = arguments
    if name == "help":
        return parse([*rest, "--help"])
    if name not in MODULES:
        if name == "-h" or (len(name) > 2 and ("--help".startswith(name) or "--version".startswith(name))):
            build_parser().parse_args([name])  # which prints, and exits
        raise UsageError(_no_such_command(name, rest))
    parser = _command_parser(name, partial(argparse.ArgumentParser, f"goodcall {name}"))
    args, extra = parser.parse_known_args(rest)
    if "words" in args and not any(word.startswith("-") for word in extra):
        args.words = [*args.words, *extra]  # they may stand on both sides of a flag
    elif extra:
        wrong = next((word for word in extra if word.startswith("-")), extra[0]).partition("=")[0]
        flags = re.findall(r"--[a-z-]+", parser.format_help()) if wrong.startswith("-") else ()
        raise UsageError(
            f"{name} does not take “{one_line(wrong, 40)}”.{_suggestion(wrong, flags)} See: goodcall {name} --help"
        )
    return args


def build_parser() -> argparse.ArgumentParser:
    """Returns the parser of every command, for the help and for shell completion."""
    parser = _GroupedHelpParser(prog="goodcall")
    parser.add_argument("--version", action="version", version=f"goodcall {__version__}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True, parser_class=argparse.ArgumentParser)
    for name in MODULES:
        _command_parser(name, partial(subparsers.add_parser, name, help=_help_of(name)[0]))
    return parser


def whole_number(least: int, most: int | None = None) -> Callable[[str], int]:
    """Returns the type of a flag that takes a number in that range."""

    def convert(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= (most or int(text)):
            return int(text)
        raise argparse.ArgumentTypeError(f"should be a whole number from {least} {f'to {most}' if most else 'up'}")

    return convert


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON for scripts")


class _GroupedHelpParser(argparse.ArgumentParser):
    def format_help(self) -> str:
        lines = [self.format_usage(), "Captures your good calls from coding-agent transcripts."]
        for heading, names in GROUPS.items():
            lines += ["", f"{heading}:", *(f"  {name:12}{_help_of(name)[0].removesuffix('.')}" for name in names)]
        lines += ["", "`goodcall` alone says what is new, and `goodcall COMMAND --help` says more."]
        return "\n".join([*lines, "New here? Start with: goodcall setup", ""])


def _command_parser(name: str, create: Callable[..., argparse.ArgumentParser]) -> argparse.ArgumentParser:
    add_arguments, run = _load(name)
    parser = create(description="\n".join(_help_of(name)), formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser)
    parser.set_defaults(run=run)
    return parser


def _no_such_command(name: str, rest: list[str]) -> str:
    shown = one_line(name, 40)
    if name.startswith("-") and (meant := next((word for word in rest if word in MODULES), None)):
        return f"flags go after the command, as in: goodcall {meant} {shown}"
    return f"there is no command “{shown}”.{_suggestion(name, [*MODULES, '--version'])} See: goodcall --help"


def _suggestion(typed: str, known: Iterable[str]) -> str:
    import difflib

    return "".join(f" Did you mean {match}?" for match in difflib.get_close_matches(typed, {*known} - {typed}, 1, 0.7))


def _load(name: str) -> tuple[_AddArguments, _Run]:
    importlib.import_module(f"goodcall.client.commands.{MODULES[name]}")
    return _commands[name]


def _help_of(name: str) -> tuple[str, str]:
    """Returns the first line of a command's docstring, and the rest."""
    summary, _, details = (_load(name)[1].__doc__ or "").partition("\n")
    return summary, textwrap.dedent(details)
