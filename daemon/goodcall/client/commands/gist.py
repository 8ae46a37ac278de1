"""Outlines."""

import argparse

from goodcall.client.parser import add_json_flag, command
from goodcall.errors import UsageError

_ALIASES = {"session-summary": "summary", "findings": "report"}
_MODES = ("block", "responsive")


def _gist_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="WHAT", help="see above")
    _add_options(parser)
    parser.set_defaults(help_text=parser.format_help)


def _add_options(parser: argparse.ArgumentParser) -> None:
    from goodcall.outline.width import SURFACES

    parser.add_argument("--mode", choices=_MODES, default="block", help="a fence (the default), or a Markdown list")
    parser.add_argument("--width", metavar="N|auto", help="the longest line of a block outline")
    parser.add_argument("--surface", choices=SURFACES, help="where it will go, for a width pinned in AGENTS.md")
    parser.add_argument("--no-model", action="store_true", help="send nothing to your language model")
    parser.add_argument("--advisory", action="store_true", help="lint: also show R17, which never fails")
    add_json_flag(parser)


@command("gist", _gist_arguments)
def gist_command(args: argparse.Namespace) -> int:
    """Outline a session, an audit or any prose, or lint an outline.

      goodcall gist [FILE]                   prose to outline; reads standard input without a file
      goodcall gist summary [SESSION|PATH]   a session, for handing over; by default this folder's latest
      goodcall gist report [FILE]            findings first; by default from the last audit, and - is standard input
      goodcall gist lint [FILE...]           exits with 1 on a violation

    The format's own words work too, as in: goodcall gist summary block width 80
    """
    # argparse cannot mix options with a list of words below a subcommand, so they are parsed again here.
    parser = argparse.ArgumentParser(prog="goodcall gist", add_help=False)
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("words", nargs="*")
    _add_options(parser)
    parser.parse_intermixed_args(vars(args).pop("words"), args)
    if args.help:
        print(args.help_text(), end="")
        return 0

    words = _without_format_words(args)
    action = _ALIASES.get(words[0], words[0]) if words else ""
    if action == "lint":
        from goodcall.client.gist.linting import lint_files

        return lint_files(words[1:], args)
    targets = words[1:] if action in ("summary", "report") else words
    if len(targets) > 1:
        raise UsageError("gist takes one file or session at a time. See: goodcall gist --help")

    from goodcall.client.gist import outlining
    from goodcall.client.gist.printing import Printer

    show = {"summary": outlining.show_summary, "report": outlining.show_report}.get(action, outlining.show_prose)
    return show(targets[0] if targets else None, Printer(args), args)


def _without_format_words(args: argparse.Namespace) -> list[str]:
    rest: list[str] = []
    words = iter(args.words)
    for word in words:
        if word in _MODES:
            args.mode = word
        elif word == "width":
            args.width = next(words, "")
        else:
            rest.append(word)
    return rest
