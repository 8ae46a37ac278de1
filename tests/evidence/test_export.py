"""What an export holds, and what it must not."""

import json
import os
import re
import shutil
import stat
import subprocess
from datetime import date
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from goodcall.evidence.chart import chart_of
from goodcall.markup import markdown_text
from goodcall.terminal import one_line
from tests.evidence.lines import HOSTILE, append, capture, entry, id_of
from tests.support.home import COMMAND

FORMATS = ("markdown", "json", "html")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def exported(home, *arguments):
    return home.run("export", *arguments, check=0).stdout


def stock_with(home, text):
    """One entry with `text` in every field that can hold any."""
    home.store.write_text("")
    home.sidecar.write_text("")
    prose = dict.fromkeys(("summary", "why_it_was_good", "user_signal", "agent_context", "repo", "category"), text)
    append(home.store, entry("a", anonymized=False, **prose))
    append(home.sidecar, capture("a", **dict.fromkeys(("user_verbatim", "agent_verbatim", "branch", "repo"), text)))


def test_a_shareable_export_holds_nothing_of_the_sidecar(running):
    append(running.store, entry("a", cwd="/code/shop", repo="acme/shop"), entry("elsewhere"))
    append(running.sidecar, capture("a"), capture("unworded"), "damage here is no business of this export")
    for format in FORMATS:
        document = exported(running, "--format", format)
        assert "Summary of a." in document
        assert "Summary of elsewhere." in document
        assert not re.search(r"verbatim words|acme|shop|fix/retry|session-a|unworded", document)


def test_the_owner_is_told_of_captures_that_are_not_worded(running):
    append(running.sidecar, capture("unworded"))
    running.stop()
    (running.state / "state.db").unlink()
    running.start()

    done = running.run("export", check=0)

    assert "No entries" in done.stdout
    assert "1 unworded capture" in done.stderr


def test_filters_cannot_reveal_what_an_anonymized_entry_hides(running):
    append(running.store, entry("hidden"), entry("open", anonymized=False, repo="acme/shop"))
    append(running.sidecar, capture("hidden"), capture("open"))

    def ids(*arguments):
        return {item["id"] for item in json.loads(exported(running, "--json", *arguments))["entries"]}

    assert ids("--repo", "acme/shop") == {id_of("open")}
    assert ids("verbatim") == set()
    assert ids("--repo", "acme/shop", "--private") == {id_of("open"), id_of("hidden")}


def test_rules_added_later_apply_to_a_shareable_export(running):
    append(
        running.store,
        entry("whole", summary="Kept Falcon's queue."),
        entry("field", agent_context="Proposed FALCONS.", anonymized=False, repo="me/falcon-api"),
        entry("client", anonymized=False, repo="client/site"),
    )
    assert "Falcon" in exported(running)
    running.shared_config.write_text('never_mention = ["falcon"]\nanonymize = ["client/site"]\n')

    for format in FORMATS:
        done = running.run("export", "--format", format, check=0)
        assert "Summary of field." in done.stdout
        assert not re.search(r"(?i)falcon|client/site|of client", done.stdout)
        assert "left out 2 entries" in done.stderr
    assert "Falcon" in exported(running, "--private")


def test_the_private_export_is_by_project_and_for_the_owner_only(running):
    append(running.store, entry("a"), entry("elsewhere"))
    append(running.sidecar, capture("a"), capture("b"), capture("c", repo=None, cwd="/code/notes"))
    file, redirected = running.path / "review.md", running.path / "redirected.md"
    for path in (file, redirected):
        path.touch()
        path.chmod(0o644)

    exported(running, "--private", "-o", file)
    with redirected.open("w") as output:
        subprocess.run([*COMMAND, "export", "--private"], env=running.env, stdout=output, check=True)

    text = file.read_text()
    assert re.findall(r"(?m)^## (.*)", text) == ["acme/shop", "notes", "Unknown project"]
    assert all(words in text for words in ("verbatim words of b", "agent words of a", "Branch fix/retry"))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, redirected)] == [0o600, 0o600]


def test_the_files_ending_picks_the_format_and_unsafe_places_are_refused(running):
    for name, start in {"a.html": "<!doctype", "a.JSON": "{", "a.md": "# Judgment"}.items():
        exported(running, "-o", name)
        assert (running.path / name).read_text().startswith(start)
    append(running.store, entry("a"))
    for arguments in (
        ("-o", "a.pdf"),
        ("-o", "missing/a.md"),
        ("--json", "-o", running.store),
        ("--private", "-o", running.store.with_name("a.md")),
    ):
        running.run("export", *arguments, check=2)
    assert running.entries() == [entry("a")]


@pytest.mark.parametrize("audience", [(), ("--private",)])
def test_hostile_text_adds_no_markup(running, audience):
    def pages(text):
        stock_with(running, text)
        markdown, html = exported(running, *audience), exported(running, "--format", "html", *audience)
        assert not re.search("[\x07\x1b\u202e]", markdown + html)
        return Parsed(MARKDOWN.render(markdown)), Parsed(html)

    for tame, hostile in zip(pages("tame"), pages(HOSTILE), strict=True):
        assert hostile.tags == tame.tags
        assert HOSTILE[: HOSTILE.index("\x1b")] in hostile.text


@given(st.text(st.sampled_from("\\`*_[]()<>&~|#!-+=:.;/ \n1a")))
def test_markdown_text_renders_as_itself(text):
    page = Parsed(MARKDOWN.render(markdown_text(text)))
    assert page.text.strip() == one_line(text)
    assert page.tags in ([("p", [])], [])


def test_the_chart_keeps_empty_periods_and_every_entry():
    chart = chart_of([(date(2025, 11, 30), "bug-catch"), (date(2026, 4, 1), "other"), (date(2026, 4, 9), "other")])
    assert (chart.unit, chart.columns[0].label, chart.columns[-1].label) == ("month", "Nov 2025", "Apr 2026")
    assert [column.counts.total() for column in chart.columns] == [1, 0, 0, 0, 0, 2]
    weekly = chart_of([(date(2026, 3, 1), "other"), (date(2026, 3, 30), "other")])
    assert [column.label for column in weekly.columns][:2] == ["23 Feb", "2 Mar"]


@pytest.mark.browser
def test_hostile_text_does_nothing_in_a_browser(running, tmp_path):
    def as_loaded(html):
        (tmp_path / "page.html").write_text(html, "utf-8")
        quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
        command = [shutil.which("chromium") or "chromium", "--headless", *quiet.split(), "--disable-sync"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        command += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", (tmp_path / "page.html").as_uri()]
        return subprocess.run(command, env=running.env, capture_output=True, encoding="utf-8", check=True).stdout

    stock_with(running, HOSTILE)
    page = exported(running, "--format", "html", "--private")
    without_policy = re.sub(r"<meta http-equiv.*", "", page)

    # Escaping and the page's own policy are each enough alone. With neither, the text does run.
    loaded = as_loaded(without_policy)
    assert "<title>Judgment evidence (private)</title>" in loaded
    assert not {"script", "img", "a"} & {tag for tag, _ in Parsed(loaded).tags}
    assert "<title>pwned" not in as_loaded(page.replace("<main>", f"<main>{HOSTILE}"))
    assert "<title>pwned" in as_loaded(without_policy.replace("<main>", f"<main>{HOSTILE}"))
