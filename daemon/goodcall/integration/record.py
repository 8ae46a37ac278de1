"""What an installation created, and what the user agreed that the agent may see."""

from pathlib import Path

import msgspec

from goodcall.errors import StoreError
from goodcall.integration.agents import Agent
from goodcall.locations import Locations
from goodcall.store.files import explaining, read_bytes, rewrite


class Installation(msgspec.Struct, kw_only=True):
    v: int = 1
    root: str
    hosts: list[str] = []  # whose transcripts may be quoted to this agent's vendor
    on_any_provider: bool = False  # its own host's sessions too, whichever provider they ran on
    mcp_file: str | None = None  # set once the user has agreed that the agent may search
    recall: bool = False  # a session starts with its project's kept calls
    created_containers: list[str] = []
    created_folders: list[str] = []


def read_installation(locations: Locations, agent: Agent) -> Installation | None:
    path = _path(locations, agent)
    try:
        return msgspec.json.decode(data, type=Installation) if (data := read_bytes(path)) else None
    except msgspec.DecodeError:
        raise StoreError(f"{path} is damaged. Delete it and run: goodcall integrate {agent.name}") from None


def write_installation(locations: Locations, agent: Agent, installation: Installation | None) -> None:
    path = _path(locations, agent)
    if installation:
        rewrite(path, lambda _: msgspec.json.encode(installation))
    else:
        with explaining("remove", path):
            path.unlink(missing_ok=True)


def _path(locations: Locations, agent: Agent) -> Path:
    return locations.state_dir / f"integration-{agent.name}.json"
