"""Any server that speaks OpenAI's chat completions: Ollama, llama.cpp, LM Studio or a hosted API."""

import json
import os
from typing import Any

import msgspec

from goodcall.models.language.exchange import MAX_ANSWER_TOKENS, Patience, Reply, Request
from goodcall.models.language.failures import ModelError, provider_failure
from goodcall.models.language.web import Response, fetch
from goodcall.settings import ModelSettings

_LOGIN_HINT = "Check the key in model.api_key_file or model.api_key_variable."


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Usage(msgspec.Struct):
    total_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


def send(model: ModelSettings, request: Request, patience: Patience) -> Reply:
    if not model.url:
        raise ModelError("not_configured", 'model.url is not set, and the "openai" back end needs it')
    # Local servers enforce the schema without showing it to the model.
    system = f"{request.system}\n\nAnswer with one JSON object that fits this schema:\n{json.dumps(request.schema)}"
    body: dict[str, Any] = {
        "messages": [{"role": "system", "content": system}, {"role": "user", "content": request.prompt}],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": True, "schema": request.schema},
        },
        "max_tokens": MAX_ANSWER_TOKENS,
        "temperature": 0,
    } | ({"model": model.name} if model.name else {})
    url, headers = f"{model.url}/chat/completions", _authorization(_key(model))
    while True:
        response = fetch(url, patience, body=json.dumps(body).encode(), headers=headers)
        if response.status == 200:
            return _reply(response)
        said = response.body[:4000].decode(errors="replace")
        if response.status not in (400, 422) or not _drop_unsupported(body, said):
            raise provider_failure(
                model.url, said, status=response.status, login_hint=_LOGIN_HINT, retry_after=response.retry_after
            )


def list_models(model: ModelSettings, key: str | None) -> list[str]:
    """The names that the server offers; none if it does not say."""
    try:
        response = fetch(f"{model.url}/models", Patience(5, lambda: False), headers=_authorization(key or None))
        return [str(item["id"]) for item in json.loads(response.body)["data"]]
    except (ModelError, ValueError, LookupError, TypeError, RecursionError):
        return []


def _authorization(key: str | None) -> dict[str, str]:
    if key is not None and not (key and key.isascii() and key.isprintable()):
        raise ModelError("logged_out", f"the key is empty, or is not one line of ASCII. {_LOGIN_HINT}")
    return {"Authorization": f"Bearer {key}"} if key else {}


def _key(model: ModelSettings) -> str | None:
    if model.api_key_variable and (key := os.environ.get(model.api_key_variable)):
        return key.strip()
    if path := model.api_key_file:
        try:
            if path.stat().st_mode & 0o077:
                raise ModelError("logged_out", f"others can read the key file. Run: chmod 600 {path}")
            return path.read_text("utf-8", errors="replace").strip()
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
    for option in ("temperature", "max_tokens", "max_completion_tokens"):
        if option in body and option in complaint:
            del body[option]
            return True
    if "response_format" in body and ("response_format" in complaint or "json_schema" in complaint):
        if body.pop("response_format")["type"] == "json_schema":
            body["response_format"] = {"type": "json_object"}
        return True
    return False


def _reply(response: Response) -> Reply:
    try:
        completion = msgspec.json.decode(response.body, type=_Completion)
        return Reply(completion.choices[0].message.content or "", (completion.usage or _Usage()).total_tokens)
    except (ValueError, msgspec.DecodeError, IndexError, RecursionError):
        raise ModelError("bad_answer", "the server's reply is not a chat completion. Check model.url.") from None
