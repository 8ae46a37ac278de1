"""The files beside a transcript that say where it was written, or what was typed."""

import os
from urllib.parse import unquote, urlsplit

from goodcall.hosts import expand
from goodcall.transcripts.records import Json, as_dict, as_text, parse
from goodcall.transcripts.source import read_small_file


def side_path(template: str, transcript: str, *marks: str) -> str | None:
    """One of a host's other places. One of `marks` follows the home folder in the usual path of a transcript.

    A transcript in a copied home folder goes with that folder's side files, and not with the user's own.
    """
    own_home = os.environ.get("HOME") or os.path.expanduser("~")
    home = next((transcript.rpartition(mark)[0] for mark in marks if mark in transcript), own_home)
    return expand(template, home, os.environ if os.path.realpath(home) == os.path.realpath(own_home) else {})


def read_object(path: str) -> Json:
    """The JSON object in a side file. Empty if there is none."""
    return as_dict(parse(read_small_file(path) or b""))


def workspace_folder(storage: str) -> str | None:
    """The project of one of an editor's `workspaceStorage` folders. None if it is remote, or has several roots."""
    try:
        address = urlsplit(as_text(read_object(os.path.join(storage, "workspace.json")).get("folder")))
    except ValueError:
        return None
    return unquote(address.path) if address.scheme == "file" else None
