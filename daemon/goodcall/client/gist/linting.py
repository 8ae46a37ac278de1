"""gist lint."""

import argparse
import os

from goodcall.client.gist.text_input import STANDARD_INPUT, read_input
from goodcall.console.output import print_json, say, warn
from goodcall.errors import EXIT_FAILED, EXIT_OK, UsageError
from goodcall.outline.lint import ADVISORY_RULE, lint
from goodcall.outline.reading import read_outlines
from goodcall.outline.width import lint_width
from goodcall.terminal import counted


def lint_files(paths: list[str], args: argparse.Namespace) -> int:
    """Lints each file. One that cannot be read does not stop the others."""
    status = EXIT_OK
    for path in paths or [STANDARD_INPUT]:
        try:
            status = max(status, _lint_file(path, args))
        except UsageError as error:
            warn(str(error))
            status = error.exit_status
    return status


def _lint_file(path: str, args: argparse.Namespace) -> int:
    text = read_input(path)
    found = lint(text, lint_width(args.width), advisory=args.advisory)
    name = "<stdin>" if path == STANDARD_INPUT else path
    for line, rule, message in found:
        if args.json:
            file = path if path == STANDARD_INPUT else os.path.abspath(path)
            print_json({"file": file, "line": line, "rule": rule, "message": message})
        else:
            say(f"{name}:{line}: {rule}{' (advisory)' if rule == ADVISORY_RULE else ''}: {message}")
    failures = sum(violation.rule != ADVISORY_RULE for violation in found)
    if not args.json:
        verdict = counted(failures, "violation") if failures else "clean" if any(read_outlines(text)) else "no outline"
        say(f"{name}: {verdict}")
    return EXIT_FAILED if failures else EXIT_OK
