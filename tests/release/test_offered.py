"""All that a release offered keeps working: flags, settings, exit statuses, socket requests and JSON fields."""

import json
import tomllib
from pathlib import Path

from tests.release import tour
from tests.support.home import json_lines

OFFERED = json.loads((Path(__file__).parent / "offered/1.0.json").read_text("utf-8"))
# Null in 1.0 too when there was nothing to say. Only a model writes them now.
_WITH_A_MODEL = ("card.reasoning_type:str", "card.through_line:str")


def test_every_flag_choice_setting_and_parameter_is_still_taken():
    declared = tour.declared()

    assert {kind: set(names) - set(declared[kind]) for kind, names in OFFERED["declared"].items()} == {
        "options": set(),
        "settings": set(),
        "params": set(),
    }


def test_every_step_of_the_tour_ends_as_it_did_and_gives_the_same_fields(home):
    seen = tour.take(tour.Tour(home))

    assert seen.keys() == OFFERED["steps"].keys()
    lost = [(step, field) for step, fields in OFFERED["steps"].items() for field in set(fields.split()) - seen[step]]
    assert [(step, field) for step, field in lost if not field.endswith(_WITH_A_MODEL)] == []
    [trial, *_] = json_lines(home.run("model", "sent", "--json", check=0).stdout)
    assert (trial["purpose"], trial["turns"]) == ("test", [])


def test_the_entry_point_keeps_its_name():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]

    assert project["scripts"]["goodcall"] == "goodcall.client.main:main"
