"""A text as sections of nodes, going only by its own headings, lists and connectives."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from goodcall.errors import UsageError
from goodcall.outline.carve_outs import is_untouchable
from goodcall.outline.labels import HEDGE, UNTITLED
from goodcall.outline.markdown import MAX_NESTING, bold_lead, inline_lines, inline_text, parse, sentences
from goodcall.outline.tree import Node, Role, explained, node

_LISTS: dict[str, Role] = {"bullet_list": "part", "ordered_list": "step"}
_BOLD_HEADING_LEVEL = 7
_FOLLOWS_ON = re.compile(
    r"\(|(?:This|That|These|Those|It|They|Its|So|But|However|Because|Since|Therefore|Thus|Hence|Otherwise|Though"
    r"|Instead|As a result|Which|For example|In other words|Without (?:it|this|that)|Both|Neither|Each)\b"
)
_NEXT_STEP = re.compile(r"(?:Second|Third|Then|Next|After that|Afterwards|Finally|Lastly|(?:I|We) then)\b")
_LEAD_SEPARATOR = re.compile(r"[:.]? ?[-–—] |[:.] ")
_ONLY_AN_ASIDE = re.compile(r"(?: \([^()]{1,120}\))?")
_NUMBERED_HEADING = re.compile(r"\d{1,2}[.)] (?=\S)")


@dataclass
class Section:
    title: str = ""
    level: int = 0
    nodes: list[Node] = field(default_factory=list)
    sections: list["Section"] = field(default_factory=list)
    is_numbered: bool = False
    is_untitled: bool = False  # the title is ours


def read_markdown(text: str) -> Section:
    """The untitled root. Code, tables, quotations and the other carve-outs are verbatim nodes."""
    tokens = parse(text)
    if any(token.level >= MAX_NESTING - 2 for token in tokens):
        raise UsageError("the text nests its lists or quotations too deeply to be outlined")
    reader = _Reader(re.split(r"\r\n?|\n", text))
    path = [Section()]
    blocks: list[SyntaxTreeNode] = []
    for block in SyntaxTreeNode(tokens).children:
        section = _section_opened_by(block) or _section_set_apart(block, blocks, path)
        if section:
            path[-1].nodes += reader.section_nodes(blocks)
            blocks = []
            while path[-1].level >= section.level:
                path.pop()
            path[-1].sections.append(section)
            path.append(section)
        if not section or section.is_untitled:
            blocks.append(block)
    path[-1].nodes += reader.section_nodes(blocks)
    return path[0]


def _section_opened_by(block: SyntaxTreeNode) -> Section | None:
    """The section that a heading starts, or a line in bold with at most an aside after it."""
    if block.type not in ("heading", "paragraph"):
        return None
    inline = block.children[0].to_tokens()[0]
    title, lead = inline_text(inline).removesuffix(":"), bold_lead(inline).removesuffix(":")
    is_bold = lead and not lead.endswith((".", "!")) and _ONLY_AN_ASIDE.fullmatch(title, len(lead))
    if not title or not (block.type == "heading" or is_bold) or is_untouchable(inline.content):
        return None
    number = _NUMBERED_HEADING.match(title)
    level = int(block.tag[1]) if block.type == "heading" else _BOLD_HEADING_LEVEL
    return Section(title[number.end() if number else 0 :], level, is_numbered=bool(number))


def _section_set_apart(block: SyntaxTreeNode, before: list[SyntaxTreeNode], path: list[Section]) -> Section | None:
    """A section for text that no longer belongs to the heading above: after a rule, or fields after a bold list."""
    if len(path) == 1 or not before or block.type not in ("paragraph", *_LISTS):
        return None
    is_ruled_off = before[-1].type == "hr" and len(before) > 1
    ends_bold_list = path[-1].level == _BOLD_HEADING_LEVEL and before[-1].type in _LISTS and _fields(block)
    if not (is_ruled_off or ends_bold_list) or (
        block.type == "paragraph" and is_untouchable(block.children[0].content)
    ):
        return None
    headed = [section for section in path[1:3] if section.level < _BOLD_HEADING_LEVEL and not section.is_numbered]
    return Section(UNTITLED, (headed or path[1:2])[-1].level, is_untitled=True)


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._held: list[Node] = []  # verbatim text from inside a list, which waits for the list's end

    def section_nodes(self, blocks: Sequence[SyntaxTreeNode]) -> list[Node]:
        nodes: list[Node] = []
        introduces = False
        for block in blocks:
            if block.type in _LISTS:
                items = list(self._items(block))
                if introduces:
                    items = [_with_children(nodes.pop(), items)]
                nodes += (*items, *self._held)
                self._held = []
            elif self._is_prose(block):
                nodes += _paragraph(block)
            elif block.type != "hr":
                nodes.append(Node("verbatim", self._source(block)))
            introduces = self._is_prose(block) and bool(nodes) and _words(block).endswith(":")
        return nodes

    def _is_prose(self, block: SyntaxTreeNode) -> bool:
        return block.type == "paragraph" and not is_untouchable(block.children[0].content)

    def _source(self, block: SyntaxTreeNode) -> str:
        start, end = block.map or (0, 0)
        source = "\n".join(self._lines[start:end]).strip("\n")
        # A fence that was left open would swallow whatever is printed after it.
        is_open = block.type == "fence" and not source.partition("\n")[2].rstrip().endswith(block.markup)
        return f"{source}\n{block.markup}" if is_open else source

    def _items(self, items: SyntaxTreeNode) -> Iterator[Node]:
        role = _LISTS[items.type]
        for item in items.children:
            blocks = list(item.children)
            head = _item_head(role, blocks.pop(0)) if blocks and self._is_prose(blocks[0]) else Node(role, "")
            below: list[Node] = []
            for block in blocks:
                if block.type in _LISTS:
                    below += self._items(block)
                elif self._is_prose(block):
                    below.append(Node("explanation", _words(block)))
                elif block.type != "hr":
                    source = block.children[0].content if block.type == "paragraph" else self._source(block)
                    self._held.append(Node("verbatim", textwrap.dedent(source)))
                    below.append(Node(role, f"see block {len(self._held)} below"))
            yield _with_children(head, below)


def _words(paragraph: SyntaxTreeNode) -> str:
    return inline_text(paragraph.children[0].to_tokens()[0])


def _with_children(head: Node, children: list[Node]) -> Node:
    text = head.text.removesuffix(":") if children and not head.children else head.text
    return node(head.role, text, [*head.children, *children])


def _bold_head(role: Role, inline: Token) -> Node | None:
    """Returns a node for "**Label**: text" and its kin, in which the writer has named the point."""
    lead = bold_lead(inline).rstrip(":.")
    words = inline_text(inline)
    separator = _LEAD_SEPARATOR.match(words, len(lead)) if lead else None
    return explained(role, lead, words[separator.end() :]) if separator else None


def _fields(block: SyntaxTreeNode) -> list[Node]:
    """An attribute for each line of a paragraph that is a run of "**Label:** value" lines."""
    if block.type != "paragraph":
        return []
    lines = inline_lines(block.children[0].to_tokens()[0], starts_line=lambda line: bool(_bold_head("attribute", line)))
    fields = [field for line in lines if (field := _bold_head("attribute", line))]
    return fields if len(fields) == len(lines) > 1 else []


def _item_head(role: Role, paragraph: SyntaxTreeNode) -> Node:
    first, *rest = sentences(_words(paragraph)) or [""]
    head = _bold_head(role, paragraph.children[0].to_tokens()[0])
    return head or explained(role, _unstopped(first), " ".join(rest))


def _paragraph(paragraph: SyntaxTreeNode) -> list[Node]:
    if fields := _fields(paragraph):
        return fields
    if head := _bold_head("part", paragraph.children[0].to_tokens()[0]):
        return [head]
    claims: list[list[str]] = []
    for sentence in sentences(_words(paragraph)):
        qualifies = len(sentence.split()) <= 4 and HEDGE.search(sentence) and "should" not in sentence
        if claims and (_FOLLOWS_ON.match(sentence) or qualifies) and not sentence.endswith(":"):
            claims[-1].append(sentence)
        else:
            claims.append([sentence])
    nodes = [explained("part", _unstopped(claim), " ".join(rest)) for claim, *rest in claims]
    is_sequence = any(_NEXT_STEP.match(each.text) for each in nodes[1:])
    return [replace(each, role="step") for each in nodes] if is_sequence else nodes


def _unstopped(sentence: str) -> str:
    return sentence if sentence.endswith("..") else sentence.removesuffix(".")
