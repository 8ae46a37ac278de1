import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from goodcall.capture.screen.model import Detector
from goodcall.capture.screen.passage import Passage
from goodcall.capture.screen.reading import read
from goodcall.moments.judgment import Assessment

pytest.importorskip("scipy", reason="training needs the `train` extra")

from training import measure
from training.corpus import CANDIDATE, CONFIRMED, GRADES, NONE, Example, read_made_up


def train(*arguments):
    command = [sys.executable, "-m", "training", *map(str, arguments)]
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # its threads crawl beside the other test workers
    return subprocess.run(command, cwd=Path(__file__).parents[2], env=env, capture_output=True, text=True)


@pytest.mark.timeout(900)
def test_the_command_trains_on_a_corpus_folder_and_keeps_no_word_of_one_person(tmp_path):
    examples, labels = list(read_made_up())[::10], []
    for number, example in enumerate(examples):
        person = number % 3
        file = f"p{person}/.claude/projects/app/{number}.jsonl"
        message = {"role": "user", "content": f"{example.passage.words} {'zanzibar' if person else ''}"}
        record = {"type": "user", "uuid": f"u{number}", "sessionId": f"s{number}", "message": message, "cwd": "/app"}
        path = tmp_path / "homes" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(record | {"timestamp": "2026-03-01T09:30:00.000Z"}) + "\n")
        labels.append({"file": file, "line": 1, "key": str(number), "judgment": [GRADES[example.grade]]})
    (tmp_path / "turns.jsonl").write_text("\n".join(map(json.dumps, labels)))

    done = train(tmp_path, "--only", "lexical", "--out", tmp_path / "out")

    assert done.returncode == 0, done.stderr
    figures = json.loads(done.stdout)
    assert (figures["turns"], figures["moments"]) == (len(examples), sum(e.grade == CONFIRMED for e in examples))
    assert figures["surfaced"] > 0
    model = Detector.load(tmp_path / "out/lexical.npz")
    assert not any("zanzibar" in name for name in model.inputs.names)
    assert model.assess(read(Passage("please commit and push it"), None)).verdict == "none"


def test_a_folder_that_is_no_corpus_is_refused(tmp_path):
    done = train(tmp_path)
    assert done.returncode == 2
    assert "no turns.jsonl" in done.stderr


def test_a_persons_own_labels_never_change_their_held_out_verdicts():
    made_up = list(read_made_up())[::12]

    def verdicts(grade_of_first):
        examples = [
            Example(each.passage, each.grade if number % 3 else grade_of_first(each), person=f"p{number % 3}")
            for number, each in enumerate(made_up)
        ]
        samples = [(each, read(each.passage, None)) for each in examples]
        _, (found,) = measure.train(samples, measure.Aims(0.3, 0.8), splits=1)
        return [[verdict for example, verdict in found if example.person == person] for person in ("p0", "p1")]

    honest, flipped = verdicts(lambda each: each.grade), verdicts(lambda each: CONFIRMED - each.grade)
    assert honest[0] == flipped[0]
    assert honest[1] != flipped[1]


def test_figures_count_a_candidate_as_surfaced_rightly_but_captured_wrongly():
    pairs = [(CONFIRMED, "capture"), (CANDIDATE, "capture"), (NONE, "capture"), (CONFIRMED, "review")]
    pairs += [(CONFIRMED, "none"), (CONFIRMED, "unsupported")]
    found = measure.figures([(Example(Passage(""), grade), Assessment(verdict)) for grade, verdict in pairs])
    assert (found["capture_precision"], found["capture_junk"], found["capture_recall"]) == (0.333, 0.333, 0.25)
    assert (found["surfaced_precision"], found["surfaced_recall"]) == (0.75, 0.5)


def test_average_precision_follows_the_order_of_the_scores():
    scored = [(NONE, 0.1), (CONFIRMED, 0.9), (CONFIRMED, 0.3), (CANDIDATE, 0.5)]
    found = measure.figures([(Example(Passage(""), grade), Assessment("none", score=score)) for grade, score in scored])
    assert found["average_precision"] == round((1 / 1 + 2 / 3) / 2, 3)
