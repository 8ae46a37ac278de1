"""Saving a choice of model, and saying what it means."""

from collections.abc import Collection, Mapping
from urllib.parse import urlsplit

import tomlkit

from goodcall.config import check_table, load_config
from goodcall.errors import UsageError
from goodcall.locations import Locations
from goodcall.models.language.choice import describe_model, is_agreed, is_loopback, recipient, stays_local
from goodcall.models.language.programs import program_of
from goodcall.settings import HOSTS, ModelSettings
from goodcall.store.config_file import edit_config
from goodcall.terminal import one_line

Choice = Mapping[str, object]

# An agreement or a key was given for one recipient, so none of these outlives a change of model.
_OF_ONE_CHOICE = (
    "backend",
    "name",
    "program",
    "url",
    "api_key_file",
    "api_key_variable",
    "hosts",
    "recipient",
    "review_first",
)
LOCAL_SERVERS = {
    "ollama": ("Ollama", "http://127.0.0.1:11434/v1"),
    "llama-server": ("llama.cpp", "http://127.0.0.1:8080/v1"),
    "lms": ("LM Studio", "http://127.0.0.1:1234/v1"),
}
PLAN_TERMS = (
    "Background calls through claude or codex draw on your plan's limits, as your own use does, and the vendor's\n"
    "terms apply. Check that they allow automated calls on your plan:"
)
TERMS_PAGES = {
    "claude": "https://code.claude.com/docs/en/legal-and-compliance",
    "codex": "https://developers.openai.com/codex/auth",
}
_OLLAMA_WINDOW = (
    "Ollama reads only 4,096 tokens on most laptops, too few for a batch or an audit.\n"
    "Start it with OLLAMA_CONTEXT_LENGTH=16384."
)


def settings_for(locations: Locations, choice: Choice) -> ModelSettings:
    """What the settings would be, with nothing saved."""
    lasting = load_config(locations).settings.model.model_dump(exclude=set(_OF_ONE_CHOICE))
    model = check_table({"model": lasting | dict(choice)}, "the choice").model
    if model.backend == "openai" and not model.url:
        raise UsageError("the openai back end needs an address, such as: --url http://127.0.0.1:11434/v1")
    return model


def completed(locations: Locations, choice: Choice) -> Choice:
    """Adds what this shell knows and a service would not: where the program is, and whom it calls."""
    model = settings_for(locations, choice)
    if model.backend not in TERMS_PAGES:
        return choice
    return {**choice, "program": program_of(model), **_agreed_recipient(model, names_hosts=model.hosts is not None)}


def _agreed_recipient(model: ModelSettings, *, names_hosts: bool) -> Choice:
    """The setting that holds claude to today's recipient. Its own turns, sent to its own vendor, need none."""
    to = model.recipient or recipient(model)
    return {"recipient": to} if model.backend == "claude" and (names_hosts or to != "Anthropic") else {}


def save_choice(locations: Locations, choice: Choice, *, replacing: tuple[str, ...] = _OF_ONE_CHOICE) -> None:
    def change(document: tomlkit.TOMLDocument) -> None:
        table = document.setdefault("model", tomlkit.table())
        for key in replacing:
            if key not in choice:
                table.pop(key, None)
        table.update(choice)

    edit_config(locations.local_config, change)


def save_hosts(locations: Locations, names: Collection[str]) -> None:
    """Sets the hosts whose turns may go to the chosen model. A name may also be `all` or `none`."""
    if unknown := set(names) - {*HOSTS, "all", "none"}:
        raise UsageError(f"no such host: {one_line(min(unknown), 40)}. Choose from: {', '.join(HOSTS)}, all, none")
    if (model := load_config(locations).settings.model).backend == "none":
        raise UsageError("choose a model first, with: goodcall model use")
    chosen = [host for host in HOSTS if host in names or "all" in names]
    save_choice(locations, {"hosts": chosen, **_agreed_recipient(model, names_hosts=True)}, replacing=())


def agreed_hosts(model: ModelSettings) -> list[str]:
    return [host for host in HOSTS if is_agreed(model, host)]


def disclosure(model: ModelSettings) -> str:
    if model.backend == "none":
        return "No model: no text leaves this machine."
    to = recipient(model)
    if model.backend != "openai":
        to += f", on your own {model.backend} login"
    if model.backend == "codex":
        to += ". Codex adds your global AGENTS.md, if you have one"
    if model.backend == "openai" and not is_loopback(model.url or "") and (model.url or "").startswith("http:"):
        to += ", unencrypted"
    rows = {
        "Model": describe_model(model) + ("; its finds wait for your review" if model.review_first else ""),
        "To whom": to + ("" if not stays_local(model) else " (and wherever that server passes it on)"),
        "From": _sources(model),
        "What": "the likeliest of your new turns, up to about four in ten: your own words, with secrets\n"
        "redacted and pastes left out, the end of what the agent said and did just before,\n"
        "and the start of its reply",
        "How often": f"up to {model.batch_turns} turns share a call; at most {model.daily_calls:,} calls and "
        f"{model.daily_tokens:,} tokens a day",
        "If you ask": "older turns, and what a style audit or an outline needs",
        "Never": "anything from skip_repos or offline_repos",
    }
    if page := TERMS_PAGES.get(model.backend):
        rows["Terms"] = f"the calls draw on your plan's limits, and the vendor's terms apply:\n{page}"
    if urlsplit(model.url or "").port == urlsplit(LOCAL_SERVERS["ollama"][1]).port:
        rows["Window"] = _OLLAMA_WINDOW
    return "\n".join(f"  {label:12}{text}".replace("\n", "\n" + " " * 14) for label, text in rows.items())


def _sources(model: ModelSettings) -> str:
    hosts = ", ".join(agreed_hosts(model))
    if hosts and model.hosts is None and not stays_local(model):
        return f"{hosts}, except sessions that ran on another provider"
    return hosts or "no agent yet: agree to some with `goodcall model hosts HOST…`"
