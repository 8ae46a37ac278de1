"""Reading Markdown: its blocks, its plain text and its sentences."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from goodcall.outline.labels import masked

# HTML is off so that List<T> stays text. The parser drops whatever lies deeper than its nesting limit.
MAX_NESTING = 30
_OPTIONS = {"html": False, "maxNesting": MAX_NESTING}
_PARSER = MarkdownIt("commonmark", _OPTIONS).enable("table")
# Each `[` starts a costly search for a link. In a text that is full of them, links stay as they were typed.
_MOST_BRACKETS = 2000
_PARSER_WITHOUT_LINKS = MarkdownIt("commonmark", _OPTIONS).enable("table").disable(["link", "image", "reference"])

_SENTENCE_END = re.compile(r"""(?<![.!?])[.!?]++["”')]?+ (?=\S)|[。！？]++""")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|etc|approx|incl|Dr|Mrs?|Ms|No|Fig)|^\d+|\.)\.$")


@dataclass(frozen=True)
class ProseBlock:
    """A paragraph, a list item's own text or a table row."""

    text: str
    heading: str = ""  # the heading or lead-in that it stands below
    list_depth: int = 0
    is_numbered: bool = False
    follows_a_block: bool = False  # a table or code has begun before it


def parse(text: str) -> list[Token]:
    return (_PARSER if text.count("[") <= _MOST_BRACKETS else _PARSER_WITHOUT_LINKS).parse(text)


def inline_text(inline: Token) -> str:
    """The words of an inline token, with code in backticks, a link's address after it, and no emphasis."""
    pieces: list[str] = []
    address, link_start = "", 0
    children = inline.children or []
    for index, token in enumerate(children):
        if token.type == "link_open":
            address, link_start = str(token.attrs["href"]), len(pieces)
        elif token.type == "link_close":
            pieces.append(
                "" if "".join(pieces[link_start:]) in (address, address.removeprefix("mailto:")) else f" ({address})"
            )
        elif token.type == "image":
            pieces.append(f"{token.content} ({token.attrs['src']})")
        elif token.type == "code_inline":
            pieces.append(f"{token.markup}{token.content}{token.markup}")
        elif token.markup == "__" or (token.markup == "*" and _is_inside_word(children, index)):
            pieces.append(token.markup)  # __init__ and 2*3*4 are not emphasis
        else:
            pieces.append(" " if token.type.endswith("break") else token.content)
    return " ".join("".join(pieces).split())


def _is_inside_word(tokens: list[Token], index: int) -> bool:
    if tokens[index].type == "text" or not 0 < index < len(tokens) - 1:
        return False
    return tokens[index - 1].content[-1:].isalnum() and tokens[index + 1].content[:1].isalnum()


def bold_lead(inline: Token) -> str:
    """The bold words that an inline token starts with, if it does."""
    children = [token for token in inline.children or [] if token.type != "text" or token.content]
    if not children or (children[0].type, children[0].markup) != ("strong_open", "**"):
        return ""
    end = next((index for index, token in enumerate(children) if token.type == "strong_close"), 0)
    return inline_text(Token("inline", "", 0, children=children[1:end]))


def inline_lines(inline: Token, starts_line: Callable[[Token], bool]) -> list[Token]:
    """An inline token cut at its line breaks. A line that `starts_line` refuses is the one above, wrapped."""
    typed: list[list[Token]] = [[]]
    for token in inline.children or []:
        if token.type.endswith("break"):
            typed.append([])
        else:
            typed[-1].append(token)
    lines: list[list[Token]] = []
    for line in typed:
        if lines and not starts_line(Token("inline", "", 0, children=line)):
            lines[-1] += [Token("softbreak", "br", 0), *line]
        else:
            lines.append(line)
    return [Token("inline", "", 0, children=line) for line in lines]


def sentences(text: str) -> list[str]:
    outside_code = masked(text)
    cuts = [0]
    open_brackets = open_quotes = scanned = 0
    for stop in _SENTENCE_END.finditer(outside_code):
        stretch, scanned = outside_code[scanned : stop.end()], stop.end()
        open_brackets = max(0, open_brackets + stretch.count("(") - stretch.count(")"))
        open_quotes = (open_quotes + stretch.count('"')) % 2
        is_enclosed = (open_brackets or open_quotes) and stop.end() - cuts[-1] < 400
        if not is_enclosed and not _ABBREVIATION.search(text[max(cuts[-1], stop.end() - 12) : stop.end()].rstrip()):
            cuts.append(stop.end())
            open_brackets = open_quotes = 0
    return [sentence for start, end in pairwise([*cuts, len(text)]) if (sentence := text[start:end].strip())]


def passages(text: str) -> Iterator[ProseBlock]:
    """The prose of `text`, without its code and its quotations."""
    heading = ""
    inside: list[str] = []
    row: list[str] = []
    after_block = False
    for token in parse(text):
        after_block |= token.type in ("table_open", "fence", "code_block")
        if token.type == "tr_close" and "tbody" in inside:
            yield ProseBlock(" — ".join(filter(None, row)), heading, follows_a_block=True)
        if token.nesting > 0:
            inside.append(token.tag)
            row = [] if token.tag == "tr" else row
        elif token.nesting < 0:
            inside.pop()
        elif token.type == "inline" and "blockquote" not in inside and (words := inline_text(token)):
            lists = [tag for tag in inside if tag in ("ul", "ol")]
            if "table" in inside:
                row.append(words)
            elif inside[-1] != "p":
                heading = words
            else:
                yield ProseBlock(words, heading, len(lists), lists[-1:] == ["ol"], after_block)
                if not lists and (words.endswith(":") or words == bold_lead(token)):
                    heading = sentences(words)[-1]
