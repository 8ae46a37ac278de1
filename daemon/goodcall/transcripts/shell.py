"""What a shell call ran, read just well enough to tell a command from a mention of one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from goodcall.transcripts.activity import ToolCall

_HEREDOC = re.compile(r"""<<-? ?['"]?(\w{1,30})""")
_TOKEN = re.compile(r"""(?>"(?>[^"\\]|\\.)*+"?|'[^']*+'?|\\.|\d?>&\d|[^\s;&|"'\\])++|[;&|\n]++""", re.DOTALL)
_WRAPPER = re.compile(r"\w++=.*|env|time|timeout|sudo|rtk|npx|bunx|do|then|\d++s?", re.DOTALL)
_REFUSED = re.compile(r"The user doesn't want|aborted by user|Hook \S+ denied|Permission to use|<tool_use_error>")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}[A-Za-z]")


def was_refused(call: ToolCall) -> bool:
    return bool(_REFUSED.match(call.output))


def uncoloured(output: str) -> str:
    return _COLOUR.sub("", output)


def commands(call: ToolCall) -> Iterator[list[str]]:
    """The words of each simple command, without variables and wrappers in front, or git's `-C DIR`."""
    if call.kind != "shell" or was_refused(call):
        return
    words: list[str] = []
    for token in (*_TOKEN.findall(split_heredocs(call.command)[0].replace("\\\n", " ")), ";"):
        if token[0] in ";&|\n":
            while words[:1] == ["git"] and words[1:2] in (["-C"], ["-c"]):
                del words[1:3]
            if words:
                yield words
            words = []
        elif words or not _WRAPPER.fullmatch(token):
            words.append(token.strip("\"'") if token[0] in "\"'" else token)


def split_heredocs(command: str) -> tuple[str, list[tuple[str, list[str]]]]:
    """The command without its here-documents, and each one's opening line and body."""
    kept: list[str] = []
    documents: list[tuple[str, list[str]]] = []
    end = None
    for line in command.split("\n"):
        if end is None:
            kept.append(line)
            if opening := _HEREDOC.search(line):
                end = opening[1]
                documents.append((line, []))
        elif line.strip() == end:
            end = None
        else:
            documents[-1][1].append(line)
    return "\n".join(kept), documents


def option(words: list[str], *names: str) -> str:
    """The value after the first of `names`."""
    return next((value for name, value in pairwise(words) if name in names), "")
