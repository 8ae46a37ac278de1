"""What the [model] settings mean: who receives the text, and whose text they may have."""

import ipaddress
from urllib.parse import urlsplit

from goodcall.settings import ModelSettings

_VENDORS = {"claude": "Anthropic", "codex": "OpenAI"}
OWN_HOSTS = {"claude": "claude-code", "codex": "codex"}
_DEFAULT_NAMES = {"claude": "sonnet"}


def model_name(model: ModelSettings) -> str | None:
    return model.name or _DEFAULT_NAMES.get(model.backend)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def stays_local(model: ModelSettings) -> bool:
    # Ollama passes its "cloud" models on to its own servers.
    return model.backend == "openai" and is_loopback(model.url or "") and not (model.name or "").endswith("cloud")


def recipient(model: ModelSettings) -> str:
    if model.backend != "openai":
        return _VENDORS.get(model.backend, "nobody")
    if stays_local(model):
        return "a server on this machine"
    return "the cloud service behind it" if is_loopback(model.url or "") else urlsplit(model.url or "").hostname or ""


def describe(model: ModelSettings) -> str:
    if model.backend == "none":
        return "no model"
    if model.backend == "openai":
        return f"{model.name or 'the model'} at {model.url}"
    return f"{model_name(model) or 'the default model'} through {model.backend} ({recipient(model)})"


def is_agreed(model: ModelSettings, host: str) -> bool:
    """Without a list of hosts, text goes only to the vendor that already has it, or stays on this machine."""
    if model.hosts is not None:
        return host in model.hosts
    return stays_local(model) or OWN_HOSTS.get(model.backend) == host
