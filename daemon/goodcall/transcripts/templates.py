"""Prompt templates, which some hosts store expanded, as if the user had typed all of it."""

import os
import re
from collections.abc import Iterable

from goodcall.transcripts.walk import walk_folders
from goodcall.transcripts.wrappers import Typed, typed_text
from goodcall.user_text import read_if_possible, with_plain_line_ends

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# The arguments, or a command whose output takes its place.
_PLACEHOLDER = re.compile(r"(\$(?:ARGUMENTS|@|\d{1,2}|\{[^}\n]{1,200}\})|!`[^`\n]{1,1000}`)")
_FEWEST_OWN_LETTERS = 8  # with fewer, a template would fit ordinary prompts
_MOST_TEMPLATES = 500


class Template:
    def __init__(self, text: str) -> None:
        pieces = _PLACEHOLDER.split(_FRONT_MATTER.sub("", text).strip())
        self._literals = [piece.strip() for piece in pieces[::2]]
        self._takes_arguments = [placeholder.startswith("$") for placeholder in pieces[1::2]]
        self.length = sum(map(len, self._literals))

    def arguments_in(self, text: str) -> str | None:
        """What was typed to make `text`, or None if `text` was not made from this template."""
        first, *rest = self._literals
        if self.length < _FEWEST_OWN_LETTERS or not text.startswith(first):
            return None
        position, arguments = len(first), []
        for number, (literal, is_typed) in enumerate(zip(rest, self._takes_arguments, strict=True), 1):
            start = text.rfind(literal, position) if number == len(rest) else text.find(literal, position)
            if start < 0:
                return None
            arguments += [text[position:start].strip()] * is_typed
            position = start + len(literal)
        # A template with no place for arguments has them after a blank line.
        if (after := text[position:]) and not after.startswith("\n"):
            return None
        return " ".join(dict.fromkeys(filter(None, [*arguments, after.strip()])))


def templates_in(folders: Iterable[str | None]) -> list[Template]:
    paths = [
        prefix + name
        for folder in filter(None, folders)
        if os.path.isabs(folder) and "\0" not in folder
        for prefix, names in walk_folders(folder)
        for name in names
        if name.endswith(".md")
    ]
    return [Template(read_if_possible(path)) for path in paths[:_MOST_TEMPLATES]]


def template_arguments(text: str, templates: Iterable[Template]) -> str | None:
    """What was typed after the name of the fullest template that fits `text`. None if none does."""
    text = with_plain_line_ends(text).strip()  # as the templates were read
    fullest_first = sorted(templates, key=lambda template: -template.length)
    return next((found for it in fullest_first if (found := it.arguments_in(text)) is not None), None)


def as_command_arguments(words: str) -> Typed | None:
    return typed_text(f"/command {words}")
