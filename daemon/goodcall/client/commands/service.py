"""Install or remove the service that starts the daemon at login.

install    writes a systemd user unit or a launchd agent, and starts it. Run it again after moving goodcall or
           changing PATH. Where there is no service manager, the daemon is started detached.
uninstall  stops the daemon and removes the service. Your data is kept.
"""

import argparse

from goodcall.client.parser import add_json_flag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall"))
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from goodcall.admin.service.control import install_and_start, uninstall
    from goodcall.admin.service.outcome import carry_out

    return carry_out(install_and_start if args.action == "install" else uninstall, as_json=args.json)
