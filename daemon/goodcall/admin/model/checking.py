"""Trying the chosen model, and saying how the daemon's calls may differ from this shell's."""

import os
from fnmatch import fnmatchcase

from goodcall.capture.judge.trial import run_trial
from goodcall.config import LiveConfig, load_config
from goodcall.console.output import warn
from goodcall.errors import NotRunningError
from goodcall.locations import Locations
from goodcall.models.language.choice import is_loopback
from goodcall.models.language.claude_settings import configured_variables, settings_file
from goodcall.models.language.gateway import Gateway
from goodcall.protocol.calls import call
from goodcall.protocol.method import Params
from goodcall.protocol.trial import MODEL_TEST, Trial
from goodcall.settings import ModelSettings

_PROXY = ("HTTPS_PROXY", "https_proxy")
_NEEDED_VARIABLES = {
    "claude": (*_PROXY, "ANTHROPIC_*", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "AWS_*", "NODE_EXTRA_CA_CERTS"),
    "codex": (*_PROXY, "CODEX_API_KEY", "CODEX_CA_CERTIFICATE"),
    "openai": _PROXY,
}


def try_model(locations: Locations) -> Trial:
    """Makes one call from the daemon, or from this process if none runs."""
    model = load_config(locations).settings.model
    try:
        return call(MODEL_TEST, Params(), timeout=None)
    except NotRunningError:
        if model.backend != "none":
            warn("the daemon is not running, so this tests this shell's access to the model, not the daemon's.")
        return run_trial(Gateway(locations, LiveConfig(locations)))


def describe_trial(trial: Trial) -> str:
    answered = f"{trial.model} answered in {trial.seconds:.1f} s."
    if trial.judged_well and trial.summary:
        return f"{answered} It told a made-up good call from a chore, and worded it:\n  {trial.summary}"
    fault = "the gates refused its wording" if trial.judged_well else "it misjudged two easy, made-up turns"
    return f"{answered} But {fault}.\nChoose a stronger model, or set model.review_first so that you check its finds."


def warn_of_variables(model: ModelSettings) -> None:
    """Names the variables that a service will lack, and a key that is billed in place of a plan."""
    configured = configured_variables() if model.backend == "claude" else {}
    if unseen := ", ".join(name for name in _shell_variables(model) if name not in configured):
        remedy = {
            "claude": f'Put what claude needs in the "env" block of {settings_file()}.',
            "codex": "Store a login with `codex login`, and give any proxy to the service manager.",
            "openai": "Keep a key in a file (model.api_key_file), and give any proxy to the service manager.",
        }[model.backend]
        warn(f"a service does not see this shell's {unseen}. {remedy}")
    key = {"claude": "ANTHROPIC_API_KEY", "codex": "CODEX_API_KEY"}.get(model.backend)
    if key and (configured.get(key) or os.environ.get(key)):
        calls = "calls" if key in configured else "calls from this shell, or from a daemon that it starts detached,"
        warn(f"{key} is set, so {calls} are billed by the token, not to your plan.")


def _shell_variables(model: ModelSettings) -> list[str]:
    patterns = () if is_loopback(model.url or "") else _NEEDED_VARIABLES.get(model.backend, ())
    names = [name for name, value in os.environ.items() if value and any(fnmatchcase(name, p) for p in patterns)]
    if model.api_key_variable and not model.api_key_file:
        names.append(model.api_key_variable)
    return sorted(names)
