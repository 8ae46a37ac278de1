"""Listing, searching and showing entries through the real daemon."""

import argparse
import json
from datetime import date

import pytest
from wcwidth import wcswidth

from goodcall.client.evidence_query import period
from tests.evidence.lines import HOSTILE, append, capture, entry, id_of
from tests.support.home import json_lines, wait_for
from tests.support.sessions import GOOD_CALL, PROPOSAL, Session
from tests.support.terminal import Terminal


@pytest.fixture
def stocked(running):
    append(
        running.store,
        entry("march"),
        entry("april", "2026-04-30", category="bug-catch", summary="Caught a paging error."),
        entry("elsewhere", "2026-05-01", anonymized=False, repo="me/dotfiles"),
    )
    pasted = "keep the old flag\nPASTED LOG"
    append(
        running.sidecar,
        capture("march"),
        capture("april", "2026-04-30", repo=None, cwd="/code/notes"),
        capture("unworded", "2026-02-01", user_verbatim=pasted, pastes=[[18, len(pasted)]]),
    )
    return running


def test_filters_choose_entries_newest_first(stocked):
    for arguments, names in {
        "": "elsewhere april march unworded",
        "-n 2": "elsewhere april",
        "--since 2026-03-10 --until 2026-04": "april march",
        "--during 2026-Q1": "march unworded",
        "--category bug-catch": "april",
        "--repo acme/shop": "march unworded",
        "--repo notes": "april",
        "--repo /code/notes": "april",
        "--repo me/dotfiles": "elsewhere",
        "PAGING verbatim": "april",
        "paging dotfiles": "",
        ".*": "",
    }.items():
        found = [item["id"] for item in stocked.json("log", *arguments.split())]
        assert found == [id_of(name) for name in names.split()], arguments


def test_an_unworded_capture_is_listed_in_the_users_own_words(stocked):
    shown = stocked.run("log", "--until", "2026-02", check=0).stdout
    assert "(unworded) “keep the old flag”" in shown
    assert "PASTED" not in shown


def test_the_highest_revision_wins_wherever_it_stands(running):
    append(running.store, entry("a", rev=3, summary="Third."), entry("a", rev=2, summary="Second."), entry("a"))
    assert [item["summary"] for item in running.json("log")] == ["Third."]
    assert running.json("log", "second") == []


def test_damage_is_named_and_other_tools_lines_are_not_damage(running):
    append(running.store, '{"v": 1, "id": "torn", "summ', {"tool": "another"}, "", entry("bad", date="soon"))
    append(running.sidecar, "<<<<<<< HEAD")

    done = running.run("log", check=3)

    assert "No entries yet" not in done.stdout
    places = [line.split(": ")[1] for line in done.stderr.splitlines()]
    assert places == [f"{running.store}:1", f"{running.store}:4", f"{running.sidecar}:1"]
    append(running.store, entry("whole"))
    assert len(json_lines(running.run("log", "--json", check=3).stdout)) == 1
    assert "Summary of whole" in running.run("export", check=3).stdout


def test_show_gives_the_private_context_and_says_when_the_transcript_is_gone(running):
    session = Session(running).say(GOOD_CALL, agent=PROPOSAL)
    (stored,) = wait_for(running.entries)
    running.env["COLUMNS"] = "100"

    shown = running.run("log", "show", stored["id"][:6], check=0).stdout

    assert all(text in shown for text in (GOOD_CALL, PROPOSAL, f"{session.file}:2"))
    assert "gone" not in shown
    session.file.unlink()
    assert "Transcript (gone" in running.run("show", stored["id"], check=0).stdout
    assert running.json("show", stored["id"])[0]["private"]["transcript_gone"] is True


def test_show_explains_an_entry_from_another_machine_and_a_bad_id(stocked):
    append(stocked.store, entry("x", id="abcd1"), entry("y", id="abcd2"))
    assert "another machine" in " ".join(stocked.run("show", id_of("elsewhere"), check=0).stdout.split())
    assert "abcd1, abcd2" in stocked.run("show", "abcd", check=2).stderr
    assert "no entry" in stocked.run("show", "zzzz", check=2).stderr
    assert "bug-catch" in stocked.run("log", "--category", "bugs", check=2).stderr
    assert "no day" in stocked.run("log", "--since", "2026-05", "--until", "2026-04", check=2).stderr


@pytest.mark.parametrize("no_color", ["1", ""])
def test_a_narrow_terminal_gets_wrapped_inert_text(running, no_color):
    append(running.store, entry("a", summary=HOSTILE + " 日本語" * 30))
    running.env["NO_COLOR"] = no_color
    with Terminal(running, "log", columns=36) as terminal:
        assert terminal.finish() == 0
        output = terminal.output

    assert "[red]rich[/red]" in output
    assert not any(code in output for code in ("\x1b[31m", "\x1b]", "\x07", "\u202e"))
    assert ("\x1b" in output) == (not no_color)
    if no_color:
        assert max(map(wcswidth, output.splitlines())) <= 36


def test_a_large_store_is_sent_whole_and_in_order(running):
    append(running.store, *(entry(str(number), f"20{10 + number % 16}-01-01") for number in range(5000)))
    dates = [item["date"] for item in running.json("log")]
    assert len(dates) == 5000
    assert dates == sorted(dates, reverse=True)
    assert "The newest 20 of 5,000" in running.run("log", check=0).stdout
    assert len(json.loads(running.run("export", "--json", check=0).stdout)["entries"]) == 5000


def test_periods_include_both_ends():
    assert period("2024-02") == (date(2024, 2, 1), date(2024, 2, 29))
    assert period("2026-H2") == (date(2026, 7, 1), date(2026, 12, 31))
    assert period("2026") == (date(2026, 1, 1), date(2026, 12, 31))
    for text in ("2026-13", "2026-00", "2026-Q5", "2026-02-30", "soon", ""):
        with pytest.raises(argparse.ArgumentTypeError):
            period(text)
