"""`python -m training.judging` on a made-up corpus."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.models.answers import FOREIGN, NOTHING, OTHER_FOREIGN, SUMMARY, judgment, turns_in
from tests.support.home import Home
from tests.support.jobs import Request
from tests.support.mock_model import MockModel
from tests.support.sessions import Session

LABELS = {
    FOREIGN: "confirmed",
    OTHER_FOREIGN: "confirmed",
    "Bitte zeige mir jetzt alle Dateien, die sich geändert haben.": "none",
}
FIGURES = {"captured": 2, "precision": 0.5, "recall": 0.5, "worded": 1.0, "leaks": 0, "refused_at_first_try": 0.5}


def half_right(call):
    """Misses one moment, captures the chore, and names a company at its first try."""
    leak = {FOREIGN: {"summary": "Refused to call Klarna twice"}, OTHER_FOREIGN: NOTHING}
    return {
        "judgments": [judgment(it, **({} if "refused" in it else leak.get(it["user"], {}))) for it in turns_in(call)]
    }


@pytest.fixture
def measure(home):
    corpus, labels = home.path / "corpus", []
    for number, (text, label) in enumerate(LABELS.items()):
        file = Session(Home(corpus / "homes/p1"), "/code/shop", days_ago=3).say(text).file
        labels.append({"file": str(file.relative_to(corpus / "homes")), "line": 1, "key": number, "judgment": [label]})
    (corpus / "turns.jsonl").write_text("\n".join(map(json.dumps, labels)))

    def run(*arguments, check=True):
        command = [sys.executable, "-m", "training.judging", *arguments]
        places = [{"CORPUS": str(corpus), "DIR": str(home.path / "d")}.get(word, word) for word in command]
        done = subprocess.run(places, cwd=Path(__file__).parents[2], env=home.env, capture_output=True, text=True)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout

    yield run
    run("stop", "DIR", check=False)


def test_a_background_model_is_measured_in_one_command(measure):
    with MockModel(half_right) as model:
        printed = measure("measure", "CORPUS", "DIR", "p1", "--model", f"openai --url {model.url} --name mock")

    assert FIGURES.items() <= json.loads(printed).items()


def test_an_outside_agent_is_measured_through_the_skill(measure):
    task = Path(measure("prepare", "CORPUS", "DIR", "p1").strip()).read_text()
    skill, shell = Path(re.search(r"skill in (.*)\.\n", task)[1]).read_text(), re.search(r"(\S+) <<", task)[1]

    command = re.search(r"(?m)^ *(\S.* relay \w+ word)$", skill)[1]
    while "Done:" not in (output := subprocess.check_output(shell, input=command, text=True)):
        text, _, form = output.partition("\n\nEnd of the request. Answer it yourself, with:\n")
        command = form.replace("{your JSON}", json.dumps(half_right(Request("", text, []))))

    *shown, figures = measure("score", "CORPUS", "DIR", "--show").splitlines()
    assert FIGURES.items() <= json.loads(figures).items()
    assert {f"  summary: {SUMMARY}", f"  user: {FOREIGN}"} <= set(shown)
    assert any("REFUSED" in line and "Klarna" in line for line in shown)


def test_the_cost_of_live_judging_counts_every_part_of_every_call(measure):
    cost = json.loads(measure("cost", "CORPUS"))["per_100_turns"]

    assert (cost["turns_sent"], cost["calls"]) == (100, 33)
    assert cost["tokens"] == pytest.approx(cost["instructions"] + cost["input"] + cost["answers"], abs=2)
