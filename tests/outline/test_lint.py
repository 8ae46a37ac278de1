import json
import subprocess
import sys
import time

import pytest

from goodcall.outline.lint import has_outline, lint
from goodcall.outline.width import lint_width, render_width


def fenced(short):
    """`/` is a line break, and each `>` one level."""
    return "```text\n" + short.replace("/", "\n").replace(">", "    ") + "\n```\n"


def found(text, **options):
    return [(violation.line, violation.rule) for violation in lint(text, **options)]


@pytest.mark.parametrize(
    ("rule", "line", "bad", "good"),
    [
        ("R1", 3, "- Bike/>a. frame", "- Bike/>A. frame"),
        ("R1", 3, "- Bike/>• frame", "- Bike/>▸ frame"),
        ("R2", 4, "- Bike/>A. frame/>>>a. steel", "- Bike/>A. frame/>>a. steel"),
        ("R4", 4, "- Bike/>A. frame/>↪ it rolls/>>a. fast", "- Bike/>↪ it rolls/>>a. fast"),
        ("R5", 4, "- Bike/>A. frame/>>↪ light/>>↪ stiff", "- Bike/>A. frame/>>↪ light"),
        ("R7", 2, "- Bike for the/city", "- Bike for/town"),
        ("R7", 4, "- Bike/>A. x/>>a. 1 2 3 4 5 6 7", "- Bike/>A. 1 2 3 4 5 6 7"),
        ("R8", 4, "- Bike/>▸ Frame/>>▸ Size", "- Bike/>▸ Frame/>>a. steel/>>>▸ Size"),
        ("R9", 3, "- Bike/>I. pump: both the tyres", "- Bike/>I. pump `x: both the tyres`"),
        ("R9", 3, "- Bike/>I. pump (both the tyres)", "- Bike/>I. pump &amp; check the tyres"),
        ("R9", 4, "- Bike/>▸ Drive/>>↪ leg → chain → wheel", "- Bike/>▸ Drive/>>↪ leg → wheel"),
        ("R10", 3, "- Bike/>▸ → Frame", "- Bike/>▸ Leg → Frame"),
        ("R11", 4, "- Bike/>I. pump/>   tyres", "- Bike/>I. pump/>tyres"),
        ("R11", 3, "- Bike/>I. " + "x" * 58, "- Bike/>I. " + "x" * 57),
        ("R12", 3, "- Bike/>I. don't ride because it's wet", '- Bike/>I. he said "because wet"'),
        ("R13", 3, "- **Bike**/>▸ Bike", "- Bike/>▸ bike"),
        ("R14", 3, "- Bike/>▸ How-to", "- Bike/>▸ Whether"),
        ("R15", 2, "- Several bikes", "- One-off bikes"),
        ("R16", 4, "- Bike/>▸ Frame/>↪ it is light", "- Bike/>↪ it is light/>▸ Frame"),
    ],
)
def test_each_rule_fires_alone_on_its_file_line(rule, line, bad, good):
    assert found(fenced(bad)) == [(line, rule)]
    assert found(fenced(good)) == []


def test_mixed_siblings_are_each_reported():
    assert found(fenced("- Bike/>I. pump/>B. ride")) == [(3, "R6"), (4, "R6")]


def test_labels_are_read_in_sequence():
    assert found(fenced("- Bike/" + "/".join(f">{letter}. x" for letter in "ABCDEFGHIJ"))) == []
    assert found(fenced("- Bike/>A. x/>>x. one two three four/>>xi. one two three four")) == []


def test_every_outline_fence_is_linted_and_no_code_fence():
    code = "```yaml\n- name: a long line of yaml\n```\n```\n- the line that was removed\n+ added\n```\n"
    text = f"\ufeff{fenced('- Two bikes')}{code}- an ordinary list of many words\n\n{fenced('- 3 bikes')}"
    assert found(text.replace("\n", "\r\n")) == [(2, "R15"), (14, "R15")]


def test_a_responsive_list_ends_where_prose_begins():
    text = "- **Bike**\n  - **Frame**\n    - **Size**\n\nA paragraph that follows, because it can.\n"
    assert found(text) == [(3, "R8")]
    assert has_outline(text)
    assert not has_outline("- milk\n- eggs\n")


@pytest.mark.parametrize("piece", ["(", "`", "'", " '", "&", " ", "so ", "- a\n", "```\n", "\n b", "\n  ▸ x", "*"])
@pytest.mark.stress
def test_a_megabyte_of_anything_is_linted_in_linear_time(piece):
    started = time.process_time()
    assert lint("```text\n- 1 x\n    A. " + piece * ((1 << 20) // len(piece)), advisory=True)
    assert time.process_time() - started < 30


def test_the_linter_imports_nothing_heavy():
    script = "import sys, goodcall.outline.lint; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name for name in loaded if name[0] != "_"} - sys.stdlib_module_names <= {"goodcall", "sitecustomize"}


def test_the_command_reports_each_file_and_goes_on_past_an_unreadable_one(home):
    (home.path / "bad.md").write_text(fenced("- Two bikes"))
    done = home.run("gist", "lint", "gone.md", "--json", "bad.md", check=2)
    assert "gone.md" in done.stderr
    report = json.loads(done.stdout)
    assert (report["file"], report["line"], report["rule"]) == (str(home.path / "bad.md"), 2, "R15")
    home.run("gist", "lint", "bad.md", check=1)


def test_an_advisory_is_shown_on_request_and_never_fails(home):
    text = fenced("- Bike/>▸ Ride/>>↪ light, stiff, quick")
    assert "R17" not in home.run("gist", "lint", input=text, check=0).stdout
    assert ":4: R17 (advisory)" in home.run("gist", "lint", "--advisory", input=text, check=0).stdout


def test_the_lint_width_order(monkeypatch):
    monkeypatch.setenv("STRUCTURED_GIST_WIDTH", "90")
    monkeypatch.setenv("COLUMNS", "20")
    assert [lint_width(value) for value in ("70", None, "AUTO", "junk", "0", "-3")] == [70, 90, 32, 64, 64, 64]


def test_the_render_width_order(monkeypatch, tmp_path):
    monkeypatch.setenv("STRUCTURED_GIST_WIDTH", "90")
    monkeypatch.setenv("COLUMNS", "172")
    (tmp_path / ".git").mkdir()
    folder = str(tmp_path / "src")
    (tmp_path / "AGENTS.md").write_text("The sidebar has width 300.\n")
    assert [render_width(None, surface, folder) for surface in ("terminal", "file")] == [120, 64]
    (tmp_path / "AGENTS.md").write_text("## structured-gist\n- Use `width 72`.\n- PR bodies: width 56\n")
    assert [render_width(None, surface, folder) for surface in ("terminal", "pr")] == [72, 56]
    assert render_width(500, "pr", folder) == 500
