"""Printing a tree in the mode and at the width that were asked for."""

import argparse
import sys

from goodcall.console.output import print_json, say
from goodcall.errors import UsageError
from goodcall.outline.render import Mode, render
from goodcall.outline.repair import repair
from goodcall.outline.tree import Node, as_json
from goodcall.outline.width import parse_width, render_width


class Printer:
    """Made before the work starts, so that a bad width costs no model call."""

    def __init__(self, args: argparse.Namespace) -> None:
        requested = None if args.width is None else parse_width(args.width)
        if args.width is not None and requested is None:
            raise UsageError("the width is a number of characters, or auto")
        self._width = render_width(requested, args.surface or ("terminal" if sys.stdout.isatty() else "file"), ".")
        self._mode: Mode = args.mode
        self._as_json: bool = args.json

    def show(self, forest: list[Node]) -> None:
        if self._as_json:
            print_json(as_json(repair(forest)))
        elif text := render(forest, self._mode, self._width):
            # Only verbatim text can hold tabs or control characters. A pipe gets it as it was given.
            (say if sys.stdout.isatty() else print)(text)
