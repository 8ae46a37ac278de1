"""What the commands that read transcripts directly have in common."""

import argparse
from typing import TYPE_CHECKING

from goodcall.client.parser import add_json_flag
from goodcall.console.output import warn
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK

if TYPE_CHECKING:
    from goodcall.transcripts.tail import Damage
    from goodcall.turn import Turn

_JSON_FIELDS = ("file", "line", "session", "ts", "text", "id", "host", "via", "cwd")


class DamageReport:
    """Names each damaged line as it is found, and remembers that there was one."""

    exit_status = EXIT_OK

    def __call__(self, damage: "Damage") -> None:
        self.exit_status = EXIT_DAMAGED_INPUT
        warn(str(damage))


def add_paths_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a transcript, or a folder to search")
    add_json_flag(parser)


def turn_fields(turn: "Turn") -> dict[str, object]:
    return {field: getattr(turn, field) for field in _JSON_FIELDS}
