"""Checks for transcripts that are there and are not read."""

import os
import shlex
from collections.abc import Iterator

from goodcall.admin.doctor.finding import Finding, note
from goodcall.admin.hosts import local_roots, waiting_hosts
from goodcall.hosts import HOSTS
from goodcall.locations import Locations
from goodcall.store.consent import has_consent
from goodcall.terminal import counted
from goodcall.transcripts.roots import roots_elsewhere


def check_hosts(locations: Locations) -> Iterator[Finding]:
    for host in waiting_hosts(locations) if has_consent(locations) else ():
        yield note(f"{host.title} was found, and waits for your agreement", f"goodcall hosts allow {host.host}")
    for root in roots_elsewhere(os.environ, local_roots(locations)):
        name, count = locations.shorten(root.path), counted(sum(1 for _ in root.transcripts()), "transcript")
        quoted = f"~/{shlex.quote(name[2:])}" if name.startswith("~/") else shlex.quote(name)
        yield note(f"{name} is not read, and holds {count} of {HOSTS[root.host].title}", f"goodcall hosts add {quoted}")
