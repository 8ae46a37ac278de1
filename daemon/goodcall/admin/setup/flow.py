"""The order of setup's steps. Consent is recorded last, so an abandoned setup starts nothing."""

import os
import sys

from goodcall.admin.service.control import install_and_start
from goodcall.admin.setup import consent_step
from goodcall.admin.setup.model_step import offer_model
from goodcall.admin.setup.repos_step import offer_skips
from goodcall.config import load_config
from goodcall.console.output import say, warn
from goodcall.console.prompts import has_terminal
from goodcall.errors import GoodcallError, UsageError
from goodcall.locations import Locations
from goodcall.models.encoder_files import fetch_encoder
from goodcall.store.consent import has_consent, is_declined, why_not_set_up
from goodcall.transcripts.roots import candidate_roots


def set_up(locations: Locations, *, take_defaults: bool, start: bool) -> str:
    """Returns its closing words."""
    if is_declined(locations):
        raise GoodcallError(why_not_set_up(locations))
    if has_consent(locations):
        locations.check()
        say(f"Already set up: the store is {locations.shorten(locations.store)}.")
    elif agreed := _first_setup(locations, interactive=not take_defaults):
        locations = agreed
    else:
        tombstone = locations.shorten(locations.tombstone)
        return f"Nothing will be read or stored. If you change your mind, delete {tombstone}."
    if load_config(locations).settings.capture.encoder:
        try:
            fetch_encoder(progress=sys.stderr.isatty())
        except GoodcallError as error:
            warn(f"{error}\nCapture works without it, on words alone. Run `goodcall setup` again to fetch it.")
    if not start:
        return "Nothing was started. Start capturing with: goodcall start"
    return (
        f"{install_and_start(locations)}\n"
        "Keep working as usual. `goodcall review` shows what it finds, and `goodcall status` how it is doing."
    )


def _first_setup(proposed: Locations, *, interactive: bool) -> Locations | None:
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
    offer_model(locations, interactive=interactive)
    consent_step.record_consent(locations)
    return locations
