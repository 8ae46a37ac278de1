"""Widening consent to more hosts."""

from collections.abc import Sequence

from goodcall.errors import UsageError
from goodcall.hosts import HOSTS
from goodcall.store.consent import Consent, HostsAgreed
from goodcall.store.ledger import Ledger
from goodcall.terminal import one_line


def agree_to_hosts(ledger: Ledger, hosts: Sequence[str]) -> None:
    """Records consent to those of `hosts` that lack it. It ends no pause."""
    if unknown := set(hosts) - HOSTS.keys():
        raise UsageError(f"no such host: {one_line(min(unknown), 40)}. The hosts are: {', '.join(HOSTS)}")
    if new := sorted(set(hosts) - Consent.from_ledger(ledger).hosts.keys()):
        ledger.append(HostsAgreed(tuple(new)))
