"""What the commands that measure a model on scratch homes have in common."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from goodcall.errors import GoodcallError
from training.judging.homes import Person, people_in

CORPUS_HELP = "a folder with the labels, and transcripts.tar.xz or homes/"

Actions: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def new_parser(module: str, description: str | None) -> tuple[argparse.ArgumentParser, Actions]:
    parser = argparse.ArgumentParser(
        prog=f"python -m {module}", description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    return parser, parser.add_subparsers(dest="action", required=True)


def add_actions(actions: Actions, *, show: str) -> None:
    named = {name: actions.add_parser(name) for name in ("measure", "prepare", "score", "stop")}
    for name, action in named.items():
        if name != "stop":
            action.add_argument("corpus", type=Path, help=CORPUS_HELP)
        action.add_argument("folder", type=lambda text: Path(text).resolve(), help="for the scratch homes")
        action.add_argument("people", nargs="+" if name in ("measure", "prepare") else "*")
        if name in ("measure", "score"):
            action.add_argument("--show", action="store_true", help=show)
    named["prepare"].add_argument("--agent", choices=("claude", "codex"), default="claude")
    named["measure"].add_argument("--model", required=True, help="the arguments of `goodcall model use`")
    named["measure"].add_argument(
        "--keep-variable", action="append", default=[], metavar="NAME", help="pass this variable on, for a login"
    )


@contextmanager
def people_of(args: argparse.Namespace) -> Iterator[list[Person]]:
    """Yields the people named, or else all that are prepared. After `measure` and `stop`, it ends their daemons."""
    people = [Person(args.folder / name) for name in args.people] if args.people else people_in(args.folder)
    try:
        yield people
    finally:
        for person in people if args.action in ("measure", "stop") else ():
            person.run("stop", check=False)


def run_main(main: Callable[[], None]) -> None:
    try:
        main()
    except GoodcallError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
