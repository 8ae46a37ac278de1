"""Any server that speaks OpenAI's chat completions: Ollama, llama.cpp, LM Studio or a hosted API."""

import json
import os
from typing import Any

from goodcall.models.language.backends.completion import parse_completion, reply_in
from goodcall.models.language.exchange import MAX_ANSWER_TOKENS, CallLimits, ModelReply, ModelRequest
from goodcall.models.language.failures import ModelError, provider_failure
from goodcall.models.language.web import WebRequest, fetch
from goodcall.settings import ModelSettings
from goodcall.user_text import decode

_LOGIN_HINT = "Check the key in model.api_key_file or model.api_key_variable."
_ANSWER_LIMITS = ("max_tokens", "max_completion_tokens")
_LISTING_SECONDS = 10


def send(model: ModelSettings, request: ModelRequest, limits: CallLimits) -> ModelReply:
    if not model.url:
        raise ModelError("not_configured", 'model.url is not set, and the "openai" back end needs it')
    # Local servers enforce the schema without showing it to the model.
    system = f"{request.system}\n\nAnswer with one JSON object that fits this schema:\n{json.dumps(request.schema)}"
    prompt = request.prompt.encode(errors="replace").decode()  # without lone surrogates
    body: dict[str, Any] = {
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": request.schema},
        },
        "max_tokens": MAX_ANSWER_TOKENS,
    } | ({"model": model.name} if model.name else {})
    # No temperature: the server's default suits its model, while 0 can send a reasoning model into a loop.
    post = WebRequest(model.url, "/chat/completions", _checked(_key(model)), body)
    while True:
        response = fetch(post, limits)
        status, said = response.status, response.body
        if status == 200:
            completion = parse_completion(said)
            if not completion.reported_error:
                return reply_in(completion, system + prompt)
            status, said = _status_in(completion.reported_error), json.dumps(completion.reported_error)
        failure = provider_failure(
            model.url, said, status=status, login_hint=_LOGIN_HINT, retry_after=response.retry_after
        )
        if status in (400, 422) and _drop_unsupported(body, said[:4000]):
            continue
        # Some servers count the room that is asked for against the window, or against a limit a minute.
        if not (failure.cause == "too_large" and _drop(body, *_ANSWER_LIMITS)):
            raise failure


def list_models(model: ModelSettings, key: str | None) -> list[str]:
    """The names that the server offers; none if it does not say."""
    try:
        request = WebRequest(model.url or "", "/models", _checked(key or None))
        response = fetch(request, CallLimits(_LISTING_SECONDS, lambda: False))
        return [str(item["id"]) for item in json.loads(response.body)["data"]]
    except (ModelError, ValueError, LookupError, TypeError, RecursionError):
        return []


def _status_in(error: object) -> int:
    """The HTTP status that an error object gives, or 0."""
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if len(code) == 3 and code.isdecimal() else 0


def _checked(key: str | None) -> str | None:
    if key is not None and not (key and key.isascii() and key.isprintable()):
        raise ModelError("logged_out", f"the key is empty, or is not one line of ASCII. {_LOGIN_HINT}")
    return key


def _key(model: ModelSettings) -> str | None:
    if model.api_key_variable and (key := os.environ.get(model.api_key_variable)):
        return key.strip()
    if path := model.api_key_file:
        try:
            if path.stat().st_mode & 0o077:
                raise ModelError("logged_out", f"others can read the key file. Run: chmod 600 {path}")
            return decode(path.read_bytes(), "replace").strip()
        except OSError as error:
            raise ModelError("logged_out", f"cannot read the key file {path}: {error.strerror}") from None
    if model.api_key_variable:
        raise ModelError(
            "logged_out",
            "the variable that model.api_key_variable names is not set. "
            "A service does not see your shell's variables: use model.api_key_file.",
        )
    return None


def _drop_unsupported(body: dict[str, Any], complaint: str) -> bool:
    """Gives up the option that the server complains of. Says whether there was one."""
    if "max_tokens" in body and "max_completion_tokens" in complaint:
        body["max_completion_tokens"] = body.pop("max_tokens")
        return True
    if _drop(body, *(option for option in _ANSWER_LIMITS if option in complaint)):
        return True
    if "response_format" in body and ("response_format" in complaint or "json_schema" in complaint):
        if body.pop("response_format")["type"] == "json_schema":
            body["response_format"] = {"type": "json_object"}
        return True
    return False


def _drop(body: dict[str, Any], *options: str) -> bool:
    """Removes the first of `options` that is there. Says whether there was one."""
    return any(body.pop(option, None) for option in options)
