"""Reporting damage, for the commands that read transcripts directly."""

from typing import TYPE_CHECKING

from goodcall.console.output import warn
from goodcall.errors import EXIT_DAMAGED_INPUT, EXIT_OK

if TYPE_CHECKING:
    from goodcall.transcripts.tail import Damage


class DamageReport:
    """Names each damaged line as it is found, and remembers that there was one."""

    exit_status = EXIT_OK

    def __call__(self, damage: "Damage") -> None:
        self.exit_status = EXIT_DAMAGED_INPUT
        warn(str(damage))
