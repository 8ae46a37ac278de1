"""Nothing takes more than linear time. Times are CPU times, so a busy machine does not change them much."""

import contextlib
import re
import time

import psutil
import pytest

from tests.faults.regexes import Regex, hostile_texts, regexes_in_package
from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, Session

pytestmark = pytest.mark.stress

# These would be slow on a long text, and are never given one.
BOUNDED = {
    "moments.writer.frames": "a turn of 300 characters",
    "moments.writer.frames _SETTING": "a turn of 300 characters",
    "moments.writer.frames _TWISTS": "a turn of 300 characters",
    "moments.writer.names": "a turn of 300 characters",
    "outline.text_rules _ASIDE": "only text that ends in the closing bracket",
    "style.mining.requests _CONTRAST": "a sentence of 600 characters",
    "style.receipts.claims _FORBIDS": "a quote of 700 characters",
}


def seconds(regex, text):
    started = time.thread_time()
    regex.run(text)
    return time.thread_time() - started


def slow_text(regex, variety, length):
    """The start of a text on which the time grows faster than the length, if one can be found."""
    for text_of in hostile_texts(regex.pattern, variety):
        short = text_of(length)
        if (spent := seconds(regex, short)) < 0.0005:
            continue
        # A cheap first look. Whatever fails the next check takes over 2.7 times as long on twice the text.
        if seconds(regex, text_of(2 * length)) < 2.4 * spent:
            continue
        long = text_of(8 * length)
        # Eight times the text takes a quadratic pattern 64 times as long. Noise does not strike three times running.
        if all(seconds(regex, long) > 28 * seconds(regex, short) for _ in range(3)):
            return text_of(40)
    return None


@pytest.mark.parametrize(
    ("variety", "length"), [(4, 1500), pytest.param(20, 6000, marks=[pytest.mark.soak, pytest.mark.timeout(1800)])]
)
def test_every_regex_takes_linear_time(variety, length):
    found = regexes_in_package()
    assert BOUNDED.keys() <= {regex.where for regex in found}, "an exception has outlived its regex"
    regexes = [regex for regex in found if regex.where not in BOUNDED]
    assert len(regexes) > 400

    slow = [(it.where, it.pattern.pattern[:80], text) for it in regexes if (text := slow_text(it, variety, length))]

    assert slow == []


@pytest.mark.parametrize("source", [r" +$", r"<!--.*?-->", r"key=(?:\d+,)*+;|\[[^\]]*+\]"])
def test_the_search_finds_a_quadratic_regex(source):
    assert slow_text(Regex("sample", re.compile(source)), 4, 1500)


MEGABYTE = 1_000_000
UNITS = [
    *("a", " ", "\n", ".", "(", "`", "*", "[", "<", "'", '"', "\\", "/", "é", "字", "\u200b", "a ", "a\n", "a.", "a/"),
    *("No. ", "don't ", "because ", "never push. ", "- a\n", "  - a\n", "> a\n", "# a\n", "| a ", "```\n", "a\n\n"),
    *("<system-reminder>", "<system-reminder>a</system-reminder>b", '<pasted_content id="1">', "<a>", "$ ls\n"),
    *('<pasted_content id="1">a</pasted_content id="1"> no ', '"a b c d e f" ', "`a.py` ", "token=", "a@b.co "),
    *("sk-ant-aA", "a && ", "<<A\n", "1 passed\n", "Error: a\n", "aB_", "a, ", "a: ", "(a) "),
]


def hostile_session(home, text):
    """`text` wherever a transcript can hold it, and after words that get it captured."""
    session = Session(home).say(text, agent=text)
    calls = {"Bash": {"command": text}, "Write": {"file_path": f"{session.cwd}/a.py", "content": text}}
    for name, input in calls.items():
        session.write(session.record("assistant", [{"type": "tool_use", "id": name, "name": name, "input": input}]))
        session.write(session.record("user", [{"type": "tool_result", "tool_use_id": name, "content": text}]))
    session.say(f"{GOOD_CALL}. {text}", agent=text)
    session.write(session.record("assistant", [{"type": "text", "text": f"Done. {text}"}]))
    return session


def cpu_seconds():
    """Of every process that this one has started, directly or not, whether or not it has ended."""
    own = psutil.Process()
    total = own.cpu_times().children_user
    for process in own.children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += (times := process.cpu_times()).user + times.children_user
    return total


def assert_each_step_is_quick(home, text):
    session, spent = hostile_session(home, text), {}
    steps = {
        "capture": lambda: wait_for(lambda: home.call("status")["caught_up"] or time.sleep(0.1), timeout=120),
        "mark": lambda: home.run("mark", "idempotent", "--session", session.id),
        "scan": lambda: home.run("scan", session.file, check=0),
        "audit": lambda: home.run("audit", "style", "--all-projects", check=0),
        "summary": lambda: home.run("gist", "summary", session.file, check=0),
        "review": lambda: home.run("review", session.id, "--list", check=0),
        "log": lambda: home.run("log", check=0),
    }
    for name, step in steps.items():
        before = cpu_seconds()
        step()
        spent[name] = round(cpu_seconds() - before, 1)
    assert len(home.captures()) >= 1
    assert 0 < max(spent.values()) < 20, spent


def test_a_megabyte_of_many_hostile_kinds_is_quick_in_every_command(running):
    assert_each_step_is_quick(running, "\n".join(unit * (MEGABYTE // len(UNITS) // len(unit)) for unit in UNITS))


@pytest.mark.soak
@pytest.mark.parametrize("unit", UNITS)
def test_a_megabyte_of_one_hostile_kind_is_quick_in_every_command(running, unit):
    assert_each_step_is_quick(running, f"x{unit * (MEGABYTE // len(unit))}x")
