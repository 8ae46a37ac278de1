"""`claude -p`, on the user's own login, with no tools, hooks, memory, `@path` inlining or transcript."""

import json

import msgspec

from goodcall.models.language.choice import model_name, recipient
from goodcall.models.language.exchange import CallLimits, ModelReply, ModelRequest
from goodcall.models.language.failures import Cause, ModelError, provider_failure
from goodcall.models.language.programs import ProgramResult, check_flags_known, empty_folder, program_of, run_program
from goodcall.settings import ModelSettings

# Not --bare, which ignores a subscription's login.
_LOCKED_DOWN = (
    *("-p", "--safe-mode", "--tools", "", "--strict-mcp-config"),
    *("--disable-slash-commands", "--no-session-persistence", "--output-format", "json"),
)
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "1", "DISABLE_AUTOUPDATER": "1"}
_LEAD = "The input follows.\n\n"  # a leading "/" or "!" would be taken for a command
_OLDEST = "2.1.169"  # the first with --safe-mode
_LOGIN_HINT = (
    "Run claude, and log in. A service sees no login or proxy variable of your shell: "
    'put those in the "env" block of Claude Code\'s settings.json.'
)


class _Usage(msgspec.Struct):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(msgspec.Struct):
    is_error: bool = False
    terminal_reason: str | None = None
    result: str | None = None
    structured_output: object = None
    api_error_status: int | None = None
    usage: _Usage | None = None


def send(model: ModelSettings, request: ModelRequest, limits: CallLimits) -> ModelReply:
    _check_recipient(model)
    command = [program_of(model), *_LOCKED_DOWN, "--model", str(model_name(model))]
    command += ["--system-prompt", request.system, "--json-schema", json.dumps(request.schema)]
    with empty_folder() as folder:
        finished = run_program(command, folder, limits, stdin=_LEAD + request.prompt, variables=_VARIABLES)
    check_flags_known(finished, "claude", _OLDEST)
    result = _result(finished)
    tokens = sum(msgspec.structs.astuple(result.usage or _Usage()))
    if result.structured_output is not None and not result.is_error:
        return ModelReply(json.dumps(result.structured_output), tokens)
    said = result.result or ""
    if "{" in said and not result.is_error:
        return ModelReply(said, tokens)
    # A limit notice can come with exit status 0, and look like an answer.
    status = result.api_error_status
    otherwise: Cause = "unavailable" if result.terminal_reason == "api_error" and not status else "refused"
    failure = provider_failure("claude", said, status=status, login_hint=_LOGIN_HINT, otherwise=otherwise)
    if result.is_error or failure.cause in ("quota", "logged_out"):
        raise failure
    raise ModelError("bad_answer", "claude answered without the structured output that was asked for")


def _check_recipient(model: ModelSettings) -> None:
    if model.recipient not in (None, to := recipient(model)):
        raise ModelError(
            "not_configured",
            f"you agreed to {model.recipient}, but from here claude would call {to}, so nothing is sent. A service "
            'sees only the variables in the "env" block of Claude Code\'s settings.json. Mend that, or agree again '
            "with: goodcall model use",
        )


def _result(finished: ProgramResult) -> _Result:
    try:
        printed = msgspec.json.decode(finished.stdout, type=list[dict[str, object]] | dict[str, object])
        if isinstance(printed, list):  # with verbose display on, it prints every event
            printed = [event for event in printed if event.get("type") == "result"][-1]
        return msgspec.convert(printed, _Result)
    except (ValueError, IndexError, RecursionError):
        said = finished.stdout[:2000].decode(errors="replace") + finished.stderr[:2000]
        return _Result(is_error=finished.status != 0, result=said)
