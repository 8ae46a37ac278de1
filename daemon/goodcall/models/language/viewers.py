"""The one rule for who may see a turn. It holds for background calls, skills and MCP alike."""

from collections.abc import Iterable
from dataclasses import dataclass

from goodcall.models.language import choice
from goodcall.models.language.choice import Recipient
from goodcall.privacy.places import Place, Places
from goodcall.privacy.repo_rules import policy_for
from goodcall.settings import ModelSettings, Settings


@dataclass(frozen=True)
class Viewer:
    """A model that text may be shown to: the background model, or the agent in a conversation."""

    title: str
    recipient: Recipient
    own_host: str | None = None  # the host whose sessions it may see if they ran on its provider
    agreed_hosts: frozenset[str] = frozenset()  # the user has agreed that it sees these, whatever they ran on
    is_local: bool = False  # what it is shown stays on this machine


def background_viewer(model: ModelSettings) -> Viewer | None:
    """Returns the configured model as a viewer. A list of hosts in the settings is all that it may see."""
    if model.backend == "none":
        return None
    title, recipient = choice.describe_model(model), choice.destination(model)
    if model.hosts is not None:
        return Viewer(title, recipient, agreed_hosts=frozenset(model.hosts))
    return Viewer(title, recipient, choice.OWN_HOSTS.get(model.backend), is_local=choice.stays_local(model))


def may_see(
    viewer: Viewer | None, settings: Settings, place: Place, host: str | None = None, provider: str | None = None
) -> bool:
    """Tells whether text from `place`, typed in `host` while it ran on `provider`, may be shown to `viewer`.

    Nobody sees an offline repo, and without agreement text goes only to the provider that already has it. `host` is
    None for a text that the user hands over.
    """
    if viewer is None or policy_for(place, settings).offline:
        return False
    if host is None or viewer.is_local or host in viewer.agreed_hosts:
        return True
    return host == viewer.own_host and choice.ran_on(viewer.recipient, host, provider)


def may_see_folders(viewer: Viewer | None, settings: Settings, folders: Iterable[str | None]) -> bool:
    """Tells whether a text that the user hands over from these folders may be shown to `viewer`."""
    return all(may_see(viewer, settings, Places().find(folder)) for folder in folders)
