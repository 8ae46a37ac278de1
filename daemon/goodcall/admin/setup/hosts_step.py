"""Asks about hosts that have been found since consent was given."""

from goodcall.admin.hosts import allow_hosts, local_roots, waiting_hosts
from goodcall.admin.setup.repos_step import offer_skips
from goodcall.config import load_config
from goodcall.console.output import say
from goodcall.console.prompts import confirm
from goodcall.locations import Locations


def offer_hosts(locations: Locations, *, interactive: bool) -> list[str]:
    """Returns the hosts that the user agreed to. Unless `interactive`, it only says which wait."""
    waiting = waiting_hosts(locations)
    if not interactive:
        if names := " ".join(host.host for host in waiting):
            say(f"Found, and not read without your agreement: {names}. To agree: goodcall hosts allow {names}")
        return []
    agreed = [
        host.host
        for host in waiting
        if confirm(f"Also read {host.title}'s transcripts, in {', '.join(map(locations.shorten, host.folders))}?")
    ]
    if agreed:
        roots = [root for root in local_roots(locations) if root.host in agreed]
        offer_skips(locations, load_config(locations).settings, roots, interactive=True)
        allow_hosts(locations, agreed)
    return agreed
