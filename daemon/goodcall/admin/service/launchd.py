"""goodcall as a launchd agent."""

import os
import plistlib
import pwd
import re
import time
from pathlib import Path

from goodcall.admin.service.launch import daemon_command, service_environment, stderr_file
from goodcall.admin.service.manager import ServiceManager, attempt, output_of, template
from goodcall.admin.service.process import wait_until

LABEL = "goodcall.daemon"
_UNLOAD_SECONDS = 25  # a little over the agent's ExitTimeOut
_RETRY_PAUSES = (0.2, 0.5, 1.0)


class Launchd(ServiceManager):
    description = "launchd agent"

    @property
    def definition(self) -> Path:
        return self.locations.home / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    @property
    def _domain(self) -> str:
        return f"gui/{os.getuid()}"

    @property
    def _service(self) -> str:
        return f"{self._domain}/{LABEL}"

    def is_usable(self) -> bool:
        # launchd reads only the account's own home folder at login. Under another HOME we would displace its agent.
        try:
            account_home = pwd.getpwuid(os.getuid()).pw_dir
        except KeyError:
            return False
        is_ours = os.path.realpath(account_home) == os.path.realpath(self.locations.home)
        return is_ours and attempt("launchctl", "print", self._domain) is not None

    def render(self) -> bytes:
        agent = plistlib.loads(template(self.definition.name))
        agent["ProgramArguments"] = [*daemon_command(), "--supervised"]
        agent["EnvironmentVariables"] = service_environment()
        agent["StandardErrorPath"] = str(stderr_file(self.locations))
        return plistlib.dumps(agent)

    def enable(self) -> None:
        output_of("launchctl", "enable", self._service)

    def start(self) -> None:
        if self._state() is not None:
            output_of("launchctl", "kickstart", self._service)
            return
        bootstrap = ("launchctl", "bootstrap", self._domain, str(self.definition))
        # For a moment after an agent is unloaded, loading it fails with error 5.
        for pause in _RETRY_PAUSES:
            if attempt(*bootstrap) is not None:
                return
            time.sleep(pause)
        output_of(*bootstrap)

    def stop(self) -> None:
        attempt("launchctl", "bootout", self._service)  # fails for an agent that is not loaded, or slow to end
        wait_until(lambda: self._state() is None, _UNLOAD_SECONDS)

    def has_ended(self) -> bool:
        state = self._state()
        return state is None or (bool(re.search(r"last exit code = \d", state)) and not re.search(r"\bpid = \d", state))

    def _state(self) -> str | None:
        """launchd's description of the agent, if it is loaded."""
        return attempt("launchctl", "print", self._service)
