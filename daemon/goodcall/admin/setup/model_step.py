"""Finds the models at hand, recommends one, and says what it would be sent before asking."""

import getpass
import os
from collections import Counter
from dataclasses import dataclass

from goodcall.admin.model.choosing import agreed_hosts, disclosure, save_choice, settings_for
from goodcall.admin.model.trial import try_model
from goodcall.config import load_config
from goodcall.console.output import say, warn
from goodcall.console.prompts import ask, choose, confirm
from goodcall.errors import ConfigError, GoodcallError
from goodcall.locations import Locations
from goodcall.models.language.backends.openai import list_models
from goodcall.models.language.choice import OWN_HOSTS, is_loopback, recipient, stays_local
from goodcall.models.language.programs import find_program
from goodcall.settings import HOSTS, ModelSettings
from goodcall.store.files import explaining, rewrite
from goodcall.terminal import one_line
from goodcall.transcripts.roots import candidate_roots, walk_transcripts

_LOCAL_SERVERS = {
    "ollama": ("Ollama", "http://127.0.0.1:11434/v1"),
    "llama-server": ("llama.cpp", "http://127.0.0.1:8080/v1"),
    "lms": ("LM Studio", "http://127.0.0.1:1234/v1"),
}
_LISTED_MODELS = 12


@dataclass(frozen=True)
class _Option:
    label: str
    choice: dict[str, object]


def offer_model(locations: Locations, *, interactive: bool) -> None:
    model = load_config(locations).settings.model
    if model.backend != "none":
        say(f"Your settings name a language model:\n{disclosure(model)}\n")
    elif interactive and any(map(find_program, (*OWN_HOSTS, *_LOCAL_SERVERS))):
        choose_model(locations)
    else:
        say("No language model is in use. One would find and word more; choose it with: goodcall model use\n")


def choose_model(locations: Locations) -> None:
    in_use = _transcripts_by_host()
    options = _options(in_use)
    say("With a language model, goodcall finds more of your good calls, and can word nearly all of them.")
    while True:
        choice = dict(_pick(options).choice)
        if choice["backend"] == "none":
            save_choice(locations, choice)
            say("No model: no text leaves this machine. To change that: goodcall model use\n")
            return
        key = _ask_for_server(locations, choice) if choice["backend"] == "openai" else None
        _ask_for_hosts(settings_for(locations, choice), choice, in_use)
        say(f"\n{disclosure(settings_for(locations, choice))}")
        if confirm("Use it?", default=True):
            break
    if key:
        choice["api_key_file"] = _save_key(locations, key)
    save_choice(locations, choice)
    say("Testing it with two made-up turns…")
    try:
        say(f"{try_model(locations)}\n")
    except GoodcallError as error:
        warn(f"the test failed: {error}\nTurns wait for the model, so none is lost. Try again: goodcall model test\n")


def _transcripts_by_host() -> Counter[str]:
    roots = [root for root in candidate_roots(os.environ) if root.host in HOSTS]
    return Counter(root.host for root in roots for _ in walk_transcripts(root.path))


def _options(in_use: Counter[str]) -> list[_Option]:
    """Best first: the agent that is used most has seen most of the text already."""
    options = [
        _Option(f"{name}, on your own login", {"backend": name, "program": program})
        for name in sorted(OWN_HOSTS, key=lambda name: -in_use[OWN_HOSTS[name]])
        if (program := find_program(name))
    ]
    options += [
        _Option(f"{label}, on this machine", {"backend": "openai", "url": url})
        for program, (label, url) in _LOCAL_SERVERS.items()
        if find_program(program)
    ]
    if options:
        options[0] = _Option(f"{options[0].label} (recommended)", options[0].choice)
    server = _Option("an OpenAI-compatible server, by its address", {"backend": "openai"})
    return [*options, server, _Option("none: the built-in detector alone", {"backend": "none"})]


def _pick(options: list[_Option]) -> _Option:
    numbered = {str(number): option for number, option in enumerate(options, 1)}
    for number, option in numbered.items():
        say(f"  {number}. {option.label}")
    answer = choose("Which model? [1]", [*numbered, "none"], "1")
    return numbered.get(answer, options[-1])


def _ask_for_server(locations: Locations, choice: dict[str, object]) -> str | None:
    """Completes `choice`, and returns the key if one was given."""
    usual = str(choice.get("url", ""))
    while True:
        try:
            url = ask(f"Address [{usual}]:" if usual else "Address, such as https://api.example.com/v1:", usual)
            model = settings_for(locations, choice | {"url": url})
            break
        except ConfigError as error:
            say(f"That will not do: {error}")
    choice["url"] = model.url
    key = None if is_loopback(model.url or "") else getpass.getpass("API key (not shown; Enter for none): ").strip()
    names = list_models(model, key)
    if names:
        say(f"It offers: {', '.join(one_line(name, 60) for name in names[:_LISTED_MODELS])}")
    only = names[0] if len(names) == 1 else ""
    while name := ask(f"Model name [{one_line(only, 60)}]:" if only else "Model name:", only):
        try:
            model = settings_for(locations, choice | {"name": name})
        except ConfigError:
            say("That is not a model's name.")
        else:
            choice["name"] = name
            break
    if stays_local(model):
        say("A small model can reverse or invent the point of what you said.")
        choice["review_first"] = confirm("Have its finds wait for your review?", default=True)
    return key


def _ask_for_hosts(model: ModelSettings, choice: dict[str, object], in_use: Counter[str]) -> None:
    agreed = agreed_hosts(model)
    others = [host for host in HOSTS if in_use[host] and host not in agreed]
    if more := [host for host in others if confirm(f"May your turns from {host} go to {recipient(model)}?")]:
        choice["hosts"] = [*agreed, *more]


def _save_key(locations: Locations, key: str) -> str:
    path = locations.state_dir / "api-key"
    rewrite(path, lambda _: key.encode() + b"\n")
    with explaining("protect", path):
        path.chmod(0o600)
    return str(path)
