"""Moving everything private to another machine."""

import argparse
from pathlib import Path

from goodcall.client.folders import absolute
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import print_json, report, say
from goodcall.errors import EXIT_OK
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.transfer import BACKUP, RESTORE, ArchiveParams, BackedUp, Restored
from goodcall.terminal import counted, one_line


def _file_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_json_flag(parser)


@command("backup", _file_argument)
def backup_command(args: argparse.Namespace) -> int:
    """Write everything private to one file, for a new machine.

      goodcall backup ~/goodcall-backup.zip

    It holds both stores, the index, your decisions, saved audits and cards, and your skip, offline, anonymize and
    never_mention rules. It holds no consent, model or key. It is not encrypted, and `forget` does not reach into it.
    """
    done = call(BACKUP, ArchiveParams(absolute(args.file)), timeout=None)
    caution = "It holds your own words and is not encrypted, so keep it private."
    return report(done, f"Backed up {_amount(done)} to {one_line(done.file)}\n{caution}", as_json=args.json)


@command("restore", _file_argument)
def restore_command(args: argparse.Namespace) -> int:
    """Merge a backup into what this machine has.

    Nothing is doubled, and what either machine has forgotten stays forgotten. A damaged file is refused before
    anything changes. It gives no consent: on a new machine, run `goodcall setup` before or after.
    """
    file = absolute(args.file)
    try:
        done, not_set_up = call(RESTORE, ArchiveParams(file), timeout=None), None
    except DaemonDownError:
        from goodcall.admin.restore import restore_without_the_daemon
        from goodcall.locations import locate
        from goodcall.store.consent import why_not_set_up

        done, not_set_up = restore_without_the_daemon(locate(), Path(file)), why_not_set_up(locate())
    if args.json:
        print_json(done)
        return EXIT_OK
    is_new = done.entries or done.turns or done.decisions or done.files
    say(f"Restored {_amount(done)}." if is_new else f"The backup of {done.created[:10]} adds nothing to what is here.")
    if done.withheld_turns:
        say(f"Left out {counted(done.withheld_turns, 'turn')} that you have forgotten or kept out here.")
    if done.erased_turns:
        say(f"Erased {counted(done.erased_turns, 'turn')} that you had forgotten or kept out there.")
    for rule in done.rules:
        say(f"Added to your local config: {one_line(rule)}")
    for path in done.set_aside:
        say(f"Your own version of this file differs, so the backup's is beside it: {one_line(path)}")
    if not_set_up:
        say(f"Capture is off: {not_set_up}")
    return EXIT_OK


def _amount(done: BackedUp | Restored) -> str:
    most = counted(done.entries, "entry", "entries"), counted(done.turns, "turn"), counted(done.decisions, "decision")
    return f"{', '.join(most)} and {counted(done.files, 'file')}"
