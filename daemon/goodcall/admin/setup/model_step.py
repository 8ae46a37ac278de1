"""Finds the models at hand, and says what one would be sent and cost before asking."""

import getpass
import os
from collections import Counter
from dataclasses import dataclass

from goodcall.admin.model.checking import describe_trial, try_model, warn_of_variables
from goodcall.admin.model.choosing import (
    LOCAL_SERVERS,
    PLAN_TERMS,
    TERMS_PAGES,
    Choice,
    agreed_hosts,
    completed,
    disclosure,
    save_choice,
    settings_for,
)
from goodcall.config import load_config
from goodcall.console.output import say, warn
from goodcall.console.prompts import ask, choose, confirm
from goodcall.errors import ConfigError, GoodcallError, UsageError
from goodcall.locations import Locations
from goodcall.models.language.backends.openai import list_models
from goodcall.models.language.choice import OWN_HOSTS, is_loopback, recipient, stays_local
from goodcall.models.language.programs import find_program
from goodcall.settings import HOSTS, ModelSettings
from goodcall.store.files import explaining, rewrite
from goodcall.terminal import one_line
from goodcall.transcripts.roots import candidate_roots

_LISTED_MODELS = 12


@dataclass(frozen=True)
class _Option:
    label: str
    choice: dict[str, object]


def named_choice(locations: Locations, named: str) -> Choice | None:
    """The choice that `setup --model KIND[:MODEL]` stands for; None if it is the present one."""
    kind, _, name = named.strip().partition(":")
    kind = kind.lower()
    present = load_config(locations).settings.model
    if kind == present.backend and name in ("", present.name):
        return None
    choice: dict[str, object] = {"name": name} if name else {}
    if kind in LOCAL_SERVERS and (name or kind == "llama-server"):
        choice = {"backend": "openai", "url": LOCAL_SERVERS[kind][1], "review_first": True} | choice
    elif kind in OWN_HOSTS or (kind, name) == ("none", ""):
        choice = {"backend": kind} | choice
    else:
        raise UsageError(
            "--model takes claude[:MODEL], codex[:MODEL], ollama:MODEL, lms:MODEL, llama-server or none. "
            "For another server: goodcall model use openai --url URL --name MODEL"
        )
    return completed(locations, choice)


def offer_model(locations: Locations) -> bool:
    """Asks which model to use, if one is at hand and none is set. Returns whether one was chosen."""
    if load_config(locations).settings.model.backend != "none":
        return False
    return any(map(find_program, (*OWN_HOSTS, *LOCAL_SERVERS))) and choose_model(locations)


def choose_model(locations: Locations) -> bool:
    """Asks which model to use, and saves the answer. Returns False for none."""
    in_use, options = _transcripts_by_host(), _options()
    say("With a language model, goodcall finds more of your good calls,\nand can word nearly all of them.")
    if pages := [f"  {page}" for name, page in TERMS_PAGES.items() if find_program(name)]:
        say("\n".join([PLAN_TERMS, *pages, ""]))
    while True:
        choice = dict(_pick(options).choice)
        if choice["backend"] == "none":
            save_choice(locations, choice)
            return False
        key = _ask_for_server(locations, choice) if choice["backend"] == "openai" else None
        _ask_for_hosts(settings_for(locations, choice), choice, in_use)
        say(f"\n{disclosure(settings_for(locations, choice))}")
        warn_of_variables(settings_for(locations, choice))
        if confirm("Use it?", default=True):
            break
    if key:
        choice["api_key_file"] = _save_key(locations, key)
    save_choice(locations, completed(locations, choice))
    return True


def report_trial(locations: Locations) -> bool:
    """Returns whether the model answered."""
    say("Testing the model with two made-up turns…")
    try:
        say(f"{describe_trial(try_model(locations))}\n")
    except GoodcallError as error:
        warn(f"the test failed: {error}\nTurns wait for the model, so none is lost. Try again: goodcall model test\n")
        return False
    return True


def _transcripts_by_host() -> Counter[str]:
    roots = [root for root in candidate_roots(os.environ) if root.host in HOSTS]
    return Counter(root.host for root in roots for _ in root.transcripts())


def _options() -> list[_Option]:
    options = [_Option(f"{name}, on your own login", {"backend": name}) for name in OWN_HOSTS if find_program(name)]
    options += [
        _Option(f"{label}, on this machine", {"backend": "openai", "url": url})
        for program, (label, url) in LOCAL_SERVERS.items()
        if find_program(program)
    ]
    server = _Option("an OpenAI-compatible server, by its address", {"backend": "openai"})
    return [*options, server, _Option("none in the background: your agent can do it when you ask", {"backend": "none"})]


def _pick(options: list[_Option]) -> _Option:
    numbered = {str(number): option for number, option in enumerate(options, 1)}
    for number, option in numbered.items():
        say(f"  {number}. {option.label}")
    answer = choose("Which model? [none]", [*numbered, "none"], "none")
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
