"""Which agents are read."""

import argparse
from typing import TYPE_CHECKING

from goodcall.client.folders import absolute
from goodcall.client.parser import add_json_flag, command
from goodcall.console.output import print_json, say
from goodcall.errors import EXIT_OK, UsageError

if TYPE_CHECKING:
    from goodcall.admin.hosts import HostState
    from goodcall.locations import Locations


def _hosts_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "allow", "add"), default="list")
    parser.add_argument("names", nargs="*", metavar="NAME", help="for allow, hosts or `all`; for add, folders")
    parser.add_argument("--yes", action="store_true", help="for allow without names: agree to all that wait")
    add_json_flag(parser)


@command("hosts", _hosts_arguments)
def hosts_command(args: argparse.Namespace) -> int:
    """List the agents that are read, and agree to more.

    `hosts allow HOST...` agrees to hosts that setup did not cover, and `hosts allow all` to every one. Without names
    it asks about each that waits. Their turns are live from then on, and earlier ones are history.
    `hosts add FOLDER...` also reads the transcripts in other folders. `goodcall doctor` finds the usual ones.
    """
    from goodcall.admin.hosts import add_folders, host_states
    from goodcall.locations import locate

    locations = locate()
    if args.action == "allow":
        _allow(locations, args)
    elif args.action == "add" and args.names:
        add_folders(locations, list(map(absolute, args.names)))
    elif args.action == "add" or args.names:
        raise UsageError("give folders to `hosts add`, and hosts to `hosts allow`")
    for host in host_states(locations):
        if args.json:
            print_json(host)
        else:
            say(f"{host.host:13}{_describe(host, locations)}")
    if not args.json:
        _show_added_folders(locations)
    return EXIT_OK


def _allow(locations: "Locations", args: argparse.Namespace) -> None:
    from goodcall.admin.hosts import allow_hosts, waiting_hosts
    from goodcall.admin.setup.hosts_step import offer_hosts
    from goodcall.console.prompts import has_terminal
    from goodcall.hosts import HOSTS

    if args.names:
        allow_hosts(locations, [host for name in args.names for host in (HOSTS if name == "all" else [name])])
    elif args.yes:
        allow_hosts(locations, [host.host for host in waiting_hosts(locations)])
    elif has_terminal():
        offer_hosts(locations, interactive=True)
    else:
        raise UsageError("name the hosts to agree to, or `all`. `goodcall hosts` lists them")


def _describe(host: "HostState", locations: "Locations") -> str:
    folders = ", ".join(map(locations.shorten, host.folders))
    if host.state == "waiting":
        return f"waits for your agreement (`goodcall hosts allow {host.host}`): {folders}"
    if host.state == "read":
        return f"read, live since {(host.agreed or '')[:10]}: {folders}"
    return "none found" if host.agreed else "none found, and not agreed to"


def _show_added_folders(locations: "Locations") -> None:
    from goodcall.admin.hosts import local_roots

    for root in local_roots(locations):
        if root.host == "custom":
            say(f"{'also read':13}{locations.shorten(root.path)}")
