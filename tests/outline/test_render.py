import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from wcwidth import wcswidth

from goodcall.errors import UsageError
from goodcall.outline.lint import lint
from goodcall.outline.reading import read_outlines
from goodcall.outline.render import render
from goodcall.outline.repair import repair
from goodcall.outline.tree import Node, explained, node, walk

AWKWARD = [
    *"- • → ↪ ▸ a. B. i. xi. IV. 1. ``` ~~~ ` `x;y` ** **b** ( ) : ; — ' \" &amp; \\ # > | + <b>".split(),  # noqa: SIM905
    *["because", "since", "sincerely", "so that", "What", "Whatever", "Two", "3D", "Note", "kettle", "is", "the"],
    *["x" * 90, "src/a.b/" * 12, "https://example.test/a", "漢字" * 25, "🙂" * 9, "e\u0301" * 20],
    *["\x1b[2J", "\x00", "\n", "\r", "\t", "\u2028", "\u202e", "\x85", "\xa0"],
]
words = st.sampled_from(AWKWARD) | st.text(max_size=5)
texts = st.builds(str.join, st.sampled_from([" ", " ", ""]), st.lists(words, max_size=9))
roles = st.sampled_from(["concept", "attribute", "step", "part", "explanation"])
leaves = st.builds(Node, roles, texts)
long_lists = st.builds(lambda leaf, count: (leaf,) * count, leaves, st.sampled_from([9, 11, 24]))


def parents(children):
    return st.builds(Node, roles, texts, st.lists(children, max_size=3).map(tuple) | long_lists)


forests = st.lists(parents(leaves | parents(leaves | parents(leaves))), min_size=1, max_size=2)

KETTLE = node(
    "concept",
    "Kettle",
    [
        node("attribute", "Parts", [Node("part", "lid"), Node("part", "spout")]),
        node("attribute", "Use", [explained("step", "fill", "cold water tastes better than water from the hot tap")]),
    ],
)


@settings(max_examples=150)
@given(forests, st.integers(20, 130))
@example([Node("concept", "- -", (Node("attribute", "- -", (Node("part", "x"),)),))], 20)  # both get one stock label
def test_any_tree_lints_clean_at_any_width(forest, width):
    block = render(forest, "block", width)
    assert lint(block, width) == []
    assert all(0 <= wcswidth(line) <= width for line in block.split("\n") if line.isprintable())
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", block)
    assert [token.type for token in MarkdownIt().parse(block)] == (["fence"] if block else [])


@settings(max_examples=100)
@given(forests)
def test_any_tree_is_a_clean_responsive_list_with_an_item_for_each_node(forest):
    text = render(forest, "responsive")
    assert lint(text) == []
    tokens = MarkdownIt("commonmark", {"maxNesting": 100}).parse(text)
    assert sum(token.type == "list_item_open" for token in tokens) == len(text.splitlines())
    assert sum(len(entries) for entries, _ in read_outlines(text)) == len(text.splitlines())


@settings(max_examples=100)
@given(forests)
def test_repair_loses_no_word(forest):
    def words_of(nodes):
        return {word for each in walk(nodes) for word in re.findall("[a-z]+", each.text.lower())}

    assert words_of(forest) <= words_of(repair(forest))


@pytest.mark.parametrize("width", range(1, 20))
def test_a_tiny_width_is_met_or_refused_by_name(width):
    try:
        assert lint(render([KETTLE], width=width), width) == []
    except UsageError as error:
        assert width < 10
        assert f"width of {width}" in str(error)


def test_block_mode_picks_markers_by_depth_and_wraps_below_the_marker():
    assert render([KETTLE], width=44).splitlines() == [
        "```text",
        "- Kettle",
        "    ▸ Parts",
        "        a. lid",
        "        b. spout",
        "    ▸ Use",
        "        i. fill",
        "            ↪ cold water tastes better than",
        "            water from the hot tap",
        "```",
    ]


def test_responsive_mode_is_a_markdown_list_without_glyphs():
    assert render([KETTLE], "responsive").splitlines()[:3] == ["- **Kettle**", "  - **Parts**", "    - a. lid"]


def test_a_ninth_letter_skips_i_and_an_eleventh_step_starts_a_group():
    assert "    H. x\n    J. x" in render([node("concept", "List", [Node("part", "x")] * 9)])
    steps = render([node("concept", "List", [Node("step", f"s{number}") for number in range(1, 13)])])
    assert "    II. Steps 7–12\n        i. s7\n" in steps


def test_a_reason_moves_below_its_claim_with_its_connective():
    [tea] = repair([node("concept", "Tea", [Node("step", "wait a while because it may be hot")])])
    assert tea.children == (explained("step", "wait a while", "because it may be hot"),)


def test_a_wrapped_line_never_starts_like_a_node():
    text = render([node("concept", "Plan", [explained("part", "x", "we went with plan B. It held")])], width=27)
    assert "        plan B. It held" in text
