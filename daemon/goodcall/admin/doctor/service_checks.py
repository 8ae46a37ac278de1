"""Checks on the daemon, its models and its hooks."""

import importlib
import os
from collections.abc import Container, Iterator

from goodcall import __version__
from goodcall.admin.doctor.finding import Finding, note, ok, problem
from goodcall.admin.service import process
from goodcall.admin.service.control import installed_service
from goodcall.admin.service.upgrade import command_to_replace
from goodcall.config import load_config
from goodcall.errors import GoodcallError
from goodcall.integration.agents import AGENTS
from goodcall.integration.faults import command_to_renew, faults_of
from goodcall.integration.record import read_installation
from goodcall.locations import Locations
from goodcall.models import encoder_files
from goodcall.models.language.choice import describe_model
from goodcall.models.language.programs import program_of
from goodcall.models.language.usage import Usage
from goodcall.protocol.calls import call
from goodcall.protocol.connection import running_version
from goodcall.protocol.status import STATUS, Status, StatusParams
from goodcall.settings import RULE_KEYS
from goodcall.store.consent import Consent, has_consent
from goodcall.store.ledger import Ledger
from goodcall.terminal import counted
from goodcall.transcripts.roots import candidate_roots

_ANSWER_SECONDS = 10


def check_service(locations: Locations) -> Iterator[Finding]:
    if not has_consent(locations) and not process.is_alive(locations):
        return  # nothing can be started before setup, which the first check asks for
    try:
        version = running_version(_ANSWER_SECONDS)  # first, since another version's status may lack a field
        status = call(STATUS, StatusParams(), timeout=_ANSWER_SECONDS) if version == __version__ else None
    except GoodcallError:
        if process.is_alive(locations):
            yield problem("the daemon is running but does not answer", "goodcall restart")
        else:
            yield problem("the daemon is not running", "goodcall start")
    else:
        if status:
            yield from _daemon_findings(status, Consent.from_ledger(Ledger(locations.ledger)).hosts)
        else:
            yield problem(f"the daemon is version {version}, not {__version__}", command_to_replace(locations))
    if service := installed_service(locations):
        yield ok(f"the {service.description} starts it at login")
    else:
        yield note("no service is installed, so it will not start at login", "goodcall service install")


def check_model(locations: Locations) -> Iterator[Finding]:
    settings = load_config(locations).settings
    yield _encoder_finding() if settings.capture.encoder else note("the sentence encoder is turned off")
    model = settings.model
    if model.backend == "none":
        yield note("no language model is chosen, so most captures stay unworded", "goodcall model use")
    elif model.backend != "openai" and not os.access(program := program_of(model), os.X_OK):
        yield problem(f"{program} cannot be run", "goodcall model use")
    elif failure := Usage(locations).failure(model):
        yield problem(f"the last call failed: {failure.message}", "mend that, then run: goodcall model test")
    else:
        yield ok(f"{describe_model(model)}; not called now (`goodcall model test` does)")


def check_hooks(locations: Locations) -> Iterator[Finding]:
    for agent in AGENTS.values():
        if installation := read_installation(locations, agent):
            faults = list(faults_of(agent, installation))
            yield from (problem(fault.message, fault.fix) for fault in faults)
            if not faults:
                yield ok(f"installed in {agent.title}")
            if not installation.mcp_file:
                yield note(f"{agent.title} cannot search your calls yet", command_to_renew(agent, installation))


def _daemon_findings(status: Status, agreed_hosts: Container[str]) -> Iterator[Finding]:
    yield ok(f"the daemon is running (pid {status['pid']})")
    for trouble in status["problems"]:
        yield problem(trouble["message"], "mend that; the daemon then resumes by itself. See also: goodcall logs")
    yield from (note(warning) for warning in status["warnings"] if warning.startswith(RULE_KEYS))
    if status["paused_since"]:
        yield note("capture is paused", "goodcall resume")
    if status["damaged_files"]:
        damaged = counted(status["damaged_files"], "transcript")
        yield note(f"damage in {damaged}; capture goes on past it", "`goodcall status` names the lines")
    for silent in status["hosts_without_turns"]:
        fix = f"upgrade goodcall, or report it. To see what is read: goodcall turns {silent['file']}"
        yield note(f"the files of {silent['host']} keep growing and yield no turns", fix)
    watched = {root["path"] for root in status["roots"]}
    for root in candidate_roots(os.environ):
        if root.host in agreed_hosts and os.path.isdir(root.path) and root.path not in watched:
            yield problem(f"the daemon does not watch {root.path}", "from this shell, run: goodcall service install")
    for found in status["roots"]:
        if found["unwatched"]:
            fix = "on Linux, raise fs.inotify.max_user_watches, then run: goodcall restart"
            yield note(f"{found['path']} is only scanned, so captures come late: {found['unwatched']}", fix)


def _encoder_finding() -> Finding:
    if not encoder_files.runtime_installed():
        fix = "for the encoder, delete goodcall's environment and run scripts/install with Python 3.11 to 3.13"
        return note(f"{encoder_files.NO_RUNTIME}, so the detector goes by words alone", fix)
    if not encoder_files.encoder_present():
        return note("the sentence encoder is missing, so the detector goes by words alone", "goodcall setup")
    try:
        for name in encoder_files.SHA256:
            encoder_files.read_verified(name)
    except GoodcallError as error:
        return problem(str(error), "goodcall setup")
    try:
        importlib.import_module("onnxruntime")
    except (ImportError, OSError):
        return note("onnxruntime does not load, so the detector goes by words alone", "run scripts/install again")
    return ok("the sentence encoder is sound")
