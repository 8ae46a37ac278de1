"""`codex exec`, on the user's own login, with no tools, hooks, project instructions or transcript."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from goodcall.models.language.exchange import CallLimits, ModelReply, ModelRequest
from goodcall.models.language.failures import ModelError, provider_failure
from goodcall.models.language.programs import (
    ProgramResult,
    check_flags_known,
    empty_folder,
    program_of,
    run_program,
    too_old,
)
from goodcall.settings import ModelSettings
from goodcall.user_text import read_if_possible

_FLAGS = ("--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check", "-s", "read-only", "--json")
_FEATURES_OFF = (
    *("hooks", "shell_tool", "unified_exec", "view_image", "apps", "plugins", "multi_agent", "goals"),
    *("image_generation", "sleep_tool", "tool_suggest", "memories", "browser_use", "computer_use"),
    *("shell_snapshot", "unbounded_connection_retries"),
)
_OPTIONS = (
    *("approval_policy=never", "project_doc_max_bytes=0", "web_search=disabled", "agents.enabled=false"),
    *("skills.include_instructions=false", "tools.experimental_request_user_input.enabled=false"),
    *("include_environment_context=false", "include_permissions_instructions=false", "analytics.enabled=false"),
    *(f"features.{feature}=false" for feature in _FEATURES_OFF),
)
# No flag removes the last tools: they come from the model's entry in the catalogue.
_NO_TOOLS: dict[str, object] = {
    "tool_mode": None,
    "multi_agent_version": None,
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}
_LOGIN_HINT = "Run: codex login. A service sees no login or proxy variable of your shell."
_OLDEST = "0.160.0"  # the oldest seen to keep no tool; 0.150 keeps one, and 0.130 rejects the options above
_STATUS = re.compile(r'\bstatus"?:? ?([45]\d\d)\b')


class _Item(msgspec.Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _Usage(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0


class _Event(msgspec.Struct):
    type: str
    item: _Item | None = None
    error: _Item | None = None
    usage: _Usage | None = None


def send(model: ModelSettings, request: ModelRequest, limits: CallLimits) -> ModelReply:
    program = program_of(model)
    with empty_folder() as folder:
        _check_version(program, folder, limits)
        entry = _catalogue_entry(program, model.name, folder, limits)
        system, catalogue, schema = folder / "system.md", folder / "catalog.json", folder / "schema.json"
        system.write_text(request.system, "utf-8")
        catalogue.write_text(json.dumps({"models": [entry]}))
        schema.write_text(json.dumps(request.schema))
        files = {"model_instructions_file": system, "model_catalog_json": catalogue}
        chosen = files | _login_settings()
        options = [*_OPTIONS, *(f"{key}={json.dumps(str(value), ensure_ascii=False)}" for key, value in chosen.items())]
        command = [program, "exec", *_FLAGS, "-m", entry["slug"], "--output-schema", str(schema)]
        command += [part for option in options for part in ("-c", option)]
        finished = run_program([*command, "-"], folder, limits, stdin=request.prompt)
    check_flags_known(finished, "codex", _OLDEST)
    return _reply(finished)


def _check_version(program: str, folder: Path, limits: CallLimits) -> None:
    printed = run_program([program, "--version"], folder, limits).stdout
    found = re.search(rb"codex\S{0,40} (\d{1,9})\.(\d{1,9})\.(\d{1,9})", printed)
    # A build from source calls itself 0.0.0.
    if found and (0, 0, 0) < tuple(map(int, found.groups())) < tuple(map(int, _OLDEST.split("."))):
        raise too_old("codex", _OLDEST)


def _login_settings() -> dict[str, str]:
    """The one setting that must survive --ignore-user-config: whether the login is in a file or the keychain."""
    config = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    try:
        store = tomllib.loads(read_if_possible(config)).get("cli_auth_credentials_store")
    except ValueError:
        return {}
    return {"cli_auth_credentials_store": store} if isinstance(store, str) else {}


def _catalogue_entry(program: str, name: str | None, folder: Path, limits: CallLimits) -> dict[str, Any]:
    listed = run_program([program, "debug", "models", "--bundled"], folder, limits)
    try:
        entries = sorted(json.loads(listed.stdout)["models"], key=lambda e: (e["visibility"] != "list", e["priority"]))
        entry = next((entry for entry in entries if entry["slug"] == name), entries[0])
        return dict(entry) | _NO_TOOLS | {"slug": name or str(entry["slug"])}
    except (ValueError, LookupError, TypeError):
        message = "codex did not list its models, so its tools cannot be turned off. Update it."
        raise ModelError("unavailable", message) from None


def _reply(finished: ProgramResult) -> ModelReply:
    text, said = "", finished.stderr[-2000:]
    for line in finished.stdout.split(b"\n"):
        try:
            event = msgspec.json.decode(line, type=_Event)
        except (ValueError, msgspec.DecodeError, RecursionError):
            said += line[:200].decode(errors="replace")
            continue
        if event.type == "item.completed" and event.item and event.item.type == "agent_message":
            text = event.item.text
        elif event.type == "turn.completed":
            return ModelReply(text, sum(msgspec.structs.astuple(event.usage or _Usage())))
        elif event.type == "turn.failed" and event.error:
            said = event.error.message
    status = _STATUS.search(said)
    raise provider_failure("codex", said, status=int(status[1]) if status else None, login_hint=_LOGIN_HINT)
