"""Runs every check, and the repairs if asked."""

from collections.abc import Callable, Iterator

from goodcall.admin.doctor.finding import Finding, ok, problem
from goodcall.admin.doctor.host_checks import check_hosts
from goodcall.admin.doctor.machine_checks import check_config, check_permissions, check_roots
from goodcall.admin.doctor.service_checks import check_hooks, check_model, check_service
from goodcall.admin.doctor.store_checks import check_stores
from goodcall.errors import GoodcallError
from goodcall.locations import Locations, locate

Check = Callable[[Locations], Iterator[Finding]]

_CHECKS: dict[str, Check] = {
    "config": check_config,
    "permissions": check_permissions,
    "roots": check_roots,
    "hosts": check_hosts,
    "service": check_service,
    "model": check_model,
    "hooks": check_hooks,
    "stores": check_stores,
}


def checkup(*, repair: bool) -> Iterator[tuple[str, Finding]]:
    """Each finding with its check's name. A cause that stops several checks is given once."""
    causes = set()
    for name, check in _CHECKS.items():
        try:
            for finding in check(locate()):
                if repair and finding.repair:
                    finding.repair()
                    yield name, ok(f"repaired: {finding.message}")
                else:
                    yield name, finding
        except GoodcallError as error:
            if str(error) not in causes:
                causes.add(str(error))
                yield name, problem(str(error), "mend that, then run goodcall doctor again")
