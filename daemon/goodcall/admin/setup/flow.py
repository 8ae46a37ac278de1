"""The order of setup's steps. Consent is recorded last, so an abandoned setup starts nothing."""

import os
import sys

from goodcall.admin.model.checking import warn_of_variables
from goodcall.admin.model.choosing import disclosure, save_choice
from goodcall.admin.service.control import install_and_start
from goodcall.admin.setup import consent_step
from goodcall.admin.setup.history_step import offer_history
from goodcall.admin.setup.hosts_step import offer_hosts
from goodcall.admin.setup.integrate_step import offer_integration
from goodcall.admin.setup.model_step import named_choice, offer_model, report_trial
from goodcall.admin.setup.repos_step import offer_skips
from goodcall.config import load_config
from goodcall.console.output import say, warn
from goodcall.console.prompts import has_terminal
from goodcall.errors import GoodcallError, UsageError
from goodcall.locations import Locations
from goodcall.models.encoder_files import NO_RUNTIME, fetch_encoder, runtime_installed
from goodcall.store.consent import has_consent, is_declined, why_not_set_up
from goodcall.transcripts.roots import candidate_roots


def set_up(locations: Locations, *, take_defaults: bool, start: bool, model: str | None = None) -> str:
    """Runs setup, and returns its closing words. `model` names one, in place of asking."""
    if is_declined(locations):
        raise GoodcallError(why_not_set_up(locations))
    choice = None if model is None else named_choice(locations, model)  # a wrong name must change nothing
    is_first = not has_consent(locations)
    interactive = is_first and not take_defaults
    if not is_first:
        locations.check()
        say(f"Already set up: the store is {locations.shorten(locations.store)}.")
        offer_hosts(locations, interactive=not take_defaults and has_terminal())
    elif agreed := _agree_on_places(locations, interactive=interactive):
        locations = agreed
    else:
        tombstone = locations.shorten(locations.tombstone)
        return f"Nothing will be read or stored. If you change your mind, delete {tombstone}."
    if choice:
        save_choice(locations, choice)
    picked = interactive and model is None and offer_model(locations)
    if is_first:
        consent_step.record_consent(locations)
    if (is_first or model) and not picked:
        _explain_model(locations, interactive=interactive)
    if load_config(locations).settings.capture.encoder:
        _get_encoder()
    started = install_and_start(locations) if start else None
    has_model = load_config(locations).settings.model.backend != "none"
    # After the start, since only a call from the daemon shows that it can make one.
    if (report_trial(locations) if picked else interactive and has_model) and started:
        offer_history()
    if started is None:
        then = "\nThen have the best of your history worded with: goodcall model history" if has_model else ""
        return f"Nothing was started. Start capturing with: goodcall start{then}"
    return (
        f"{started}\n"
        "Keep working as usual. `goodcall review` shows what it finds,\nand `goodcall status` how it is doing."
    )


def _explain_model(locations: Locations, *, interactive: bool) -> None:
    model = load_config(locations).settings.model
    if model.backend == "none":
        say("No language model is in use in the background.\nYou can choose one with: goodcall model use")
        offer_integration(locations, interactive=interactive)
    else:
        say(f"Your settings name a language model:\n{disclosure(model)}\nTry it with: goodcall model test\n")
        warn_of_variables(model)


def _get_encoder() -> None:
    if not runtime_installed():
        warn(f"{NO_RUNTIME}. Capture and search work without it, on words alone.")
        return
    try:
        fetch_encoder(progress=sys.stderr.isatty())
    except GoodcallError as error:
        warn(f"{error}\nCapture works without it, on words alone. Run `goodcall setup` again to fetch it.")


def _agree_on_places(proposed: Locations, *, interactive: bool) -> Locations | None:
    if interactive and not has_terminal():
        raise UsageError("setup needs your consent, and there is no terminal to ask in. To agree: goodcall setup --yes")
    roots = candidate_roots(os.environ, load_config(proposed).settings.transcripts.extra_folders)
    consent_step.explain(proposed, roots)
    locations = consent_step.ask_consent(proposed) if interactive else proposed
    if locations is None:
        consent_step.decline(proposed)
        return None
    if is_declined(locations):
        raise GoodcallError(why_not_set_up(locations))
    locations.check()
    consent_step.create_folders(locations)
    offer_skips(locations, load_config(locations).settings, roots, interactive=interactive)
    return locations
