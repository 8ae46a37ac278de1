"""Reading what the agent said."""

import re
from collections.abc import Sequence

from goodcall.outline.labels import capitalized
from goodcall.outline.markdown import ProseBlock, passages
from goodcall.transcripts.activity import Activity, AgentText, ToolCall
from goodcall.turn import Turn

_LONGEST_READ = 20_000
_HOST_NOTICE = re.compile(
    r"\s*+(?:No response requested|API Error|Prompt is too long|You've hit your|Please run /login)"
)
_DECORATION = re.compile(r"^(?:`[^`─\n]{0,20}─{5,}+`|::[a-z-]++\{.*)$", re.MULTILINE)  # banners and directives
_FILE_LINK = re.compile(r"\[([^\[\]\n]{1,200})\]\(<?(?:/|file:)[^()\s]{1,400}\)")


def is_notice(item: Activity) -> bool:
    """Words that the host put in the agent's mouth."""
    return isinstance(item, AgentText) and bool(_HOST_NOTICE.match(item.text))


def read_reply(text: str) -> list[ProseBlock]:
    return list(passages(_FILE_LINK.sub(r"\1", _DECORATION.sub("", text[:_LONGEST_READ]))))


def ends_work(items: Sequence[Activity], at: int) -> bool:
    """Whether the agent stopped after this text, so that it reports and does not just announce."""
    return isinstance(items[at], AgentText) and not any(isinstance(item, ToolCall) for item in items[at + 1 : at + 2])


def closing_reply(items: Sequence[Activity]) -> list[ProseBlock]:
    """The agent's last words, unless the user or more work came after them."""
    for item in reversed(items):
        if isinstance(item, AgentText):
            return read_reply(item.text)
        if isinstance(item, Turn) or (isinstance(item, ToolCall) and item.kind != "todo"):
            break
    return []


def is_question(text: str) -> bool:
    return text.rstrip().endswith(("?", "？"))


def cut_at_word(text: str, limit: int) -> str:
    """`text` on one line, cut at a word if it is too long."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    cut = line[: limit + 1].rpartition(" ")[0] or line[:limit]
    return f"{cut.rpartition('`')[0].rstrip() if cut.count('`') % 2 else cut} […]"


def as_sentence(text: str) -> str:
    text = text.rstrip(" :,;—-")
    return capitalized(text) + ("" if text.endswith((".", "!", "?", '."', "。", "…]")) else ".")
