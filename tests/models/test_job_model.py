"""What a job can rely on, whichever way it is carried."""

from pathlib import Path

import msgspec
import pytest

from goodcall.config import LiveConfig
from goodcall.job_mark import is_job_traffic
from goodcall.locations import locate
from goodcall.models.jobs.desk import Answerer, AnswerNeededError, Desk
from goodcall.models.jobs.model import BackgroundModel, ConversationModel
from goodcall.models.jobs.pages import Shown
from goodcall.models.jobs.sight import Sight
from goodcall.models.language.failures import ModelError
from goodcall.models.language.gateway import Gateway
from goodcall.models.language.question import Question
from goodcall.protocol.jobs import Resume
from goodcall.store.database import Database
from tests.support.home import Home
from tests.support.mock_model import MockModel

ADVICE = "The number should be even."


class Number(msgspec.Struct):
    value: int
    note: str = ""


def even(**options):
    return Question("test", "Name a number.", "any", Number, check=lambda it: [ADVICE] * (it.value % 2), **options)


class Carrier:
    """Runs a job to its end with these answers, and keeps what the model was shown."""

    def __init__(self, way, mock):
        self.way, self.mock, self.shown = way, mock, []
        self.database, config = Database(Path.home() / "state.db"), LiveConfig(locate())
        self.desk, self.gateway = Desk(self.database), Gateway(locate(), config)
        self.sight = Sight(self.database, config, lambda: self.gateway.viewer)

    def run(self, job, *answers):
        if self.way == "background":
            self.mock.script(*answers)
            try:
                with BackgroundModel(self.desk, self.sight, self.gateway, lambda: False) as model:
                    return job(model)
            finally:
                self.shown = [call.prompt for call in self.mock.calls]
        resume, answers = Resume(), list(answers)
        while True:
            agent = Answerer("claude", None, self.sight, 9000, resume)
            try:
                with ConversationModel(self.desk, agent) as model:
                    return job(model)
            except AnswerNeededError as needed:
                self.shown.append(f"{needed.request.name} {needed.request.text}")
                resume = self.desk.take(agent, needed.request.name, msgspec.json.encode(answers.pop(0)).decode()).resume


@pytest.fixture(params=["background", "conversation"])
def carrier(request):
    with MockModel().serve(Home(Path.home())) as mock:
        carrier = Carrier(request.param, mock)
        yield carrier
        carrier.gateway.close()
        carrier.database.close()


def test_a_failed_check_tells_the_model_what_to_mend(carrier):
    assert carrier.run(lambda model: model.ask(even()), {"value": 1}, {"value": 2}).value == 2

    assert [ADVICE in text for text in carrier.shown] == [False, True]
    assert all(map(is_job_traffic, carrier.shown))


def test_an_answer_that_never_passes_is_returned_only_if_the_job_asks_for_that(carrier):
    with pytest.raises(ModelError, match="still failed its checks"):
        carrier.run(lambda model: model.ask(even()), {"value": 1}, {"value": 3})

    assert carrier.run(lambda model: model.ask(even(accept_flawed=True)), {"value": 1}, {"value": 3}).value == 3


def test_what_is_remembered_lasts_until_the_job_ends_and_no_answer_outlives_it(carrier):
    counter = iter(range(100))

    def job(model):
        return model.remember("start", int, lambda: next(counter)), model.ask(even()).value

    with pytest.raises(ModelError):
        carrier.run(job, {"value": 1}, {"value": 1})

    assert [carrier.run(job, {"value": value}) for value in (2, 4)] == [(0, 2), (1, 4)]
    assert carrier.database.value("SELECT count(*) FROM model_answers") == 0


@pytest.mark.parametrize("carrier", ["conversation"], indirect=True)
def test_a_secret_that_an_agent_knows_is_redacted_from_its_answer(carrier):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"

    answer = carrier.run(lambda model: model.ask(even()), {"value": 2, "note": f"use {secret}"})

    assert answer.note.startswith("use [REDACTED-")


@pytest.mark.parametrize("body", ["長" * 5000, "word " * 5000, "a\n" * 5000, ""], ids=range(4))
def test_parts_are_short_and_add_up_to_the_whole(body):
    parts = Shown("", body).parts(1000, with_instructions=False)

    assert "".join(parts) == body
    assert all(len(part.encode()) <= 1000 and part.count("\n") < 256 for part in parts)
