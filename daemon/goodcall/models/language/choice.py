"""What the [model] settings mean: who receives the text, and whose text they may have."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from goodcall.models.language.claude_settings import claude_variables, is_on
from goodcall.settings import ModelSettings

OWN_HOSTS = {"claude": "claude-code", "codex": "codex"}
_DEFAULT_NAMES = {"claude": "sonnet"}


@dataclass(frozen=True)
class Recipient:
    name: str  # as the user is told it
    provider: str | None = None  # as `Turn.provider` spells it; None for a server known only by its address


_ANTHROPIC = Recipient("Anthropic", "anthropic")
_OPENAI = Recipient("OpenAI", "openai")
_CLAUDE_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": Recipient("Amazon Bedrock", "amazon-bedrock"),
    "CLAUDE_CODE_USE_VERTEX": Recipient("Google Vertex AI", "google-vertex"),
    "CLAUDE_CODE_USE_FOUNDRY": Recipient("Microsoft Foundry"),
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": Recipient("Claude Platform on AWS"),
    "CLAUDE_CODE_USE_MANTLE": Recipient("Amazon Bedrock", "amazon-bedrock"),
}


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


def destination(model: ModelSettings) -> Recipient:
    """Who would receive a background call that this process made now."""
    if model.backend == "claude":
        return _claude_destination()
    if model.backend == "codex":
        return _OPENAI  # it is run without the user's config, and so without any other provider
    if model.backend == "none":
        return Recipient("nobody")
    if stays_local(model):
        return Recipient("a server on this machine")
    url = model.url or ""
    return Recipient("the cloud service behind it" if is_loopback(url) else urlsplit(url).hostname or "")


def recipient(model: ModelSettings) -> str:
    return destination(model).name


def describe_model(model: ModelSettings) -> str:
    if model.backend == "none":
        return "no model"
    if model.backend == "openai":
        return f"{model.name or 'the model'} at {model.url}"
    return f"{model_name(model) or 'the default model'} through {model.backend} ({recipient(model)})"


def is_agreed(model: ModelSettings, host: str) -> bool:
    """Whether any of this host's turns may be sent. `viewers.may_see` decides for one turn."""
    if model.hosts is not None:
        return host in model.hosts
    return stays_local(model) or OWN_HOSTS.get(model.backend) == host


def ran_on(to: Recipient, host: str, provider: str | None) -> bool:
    """Whether a session of `host` ran on `to`, which is where that host's program is set to send its calls."""
    if host != "claude-code":
        return provider is not None and provider == to.provider
    # Claude Code names no provider before its first reply, and its transcript cannot tell a gateway from Anthropic.
    return provider in (None, to.provider) or (to.provider is None and provider in ("anthropic", "other"))


def _claude_destination() -> Recipient:
    variables = claude_variables()
    if cloud := next((cloud for name, cloud in _CLAUDE_CLOUDS.items() if is_on(variables.get(name))), None):
        return cloud
    if not (url := variables.get("ANTHROPIC_BASE_URL")):
        return _ANTHROPIC
    try:
        address = urlsplit(url).netloc.rpartition("@")[2]
    except ValueError:
        address = ""
    return _ANTHROPIC if address == "api.anthropic.com" else Recipient(address or "the address in ANTHROPIC_BASE_URL")
