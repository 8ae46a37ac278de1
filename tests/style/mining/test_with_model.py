import json
from pathlib import Path

import pytest

from goodcall.models.language.failures import ModelError
from goodcall.privacy.places import Place
from goodcall.style.mining.meaning import MeaningReader, MiningCancelledError
from tests.style.mining.said import keys, quotes, said, sessions
from tests.style.mining.said import mined as mined_with
from tests.support.home import Home
from tests.support.jobs import background_model
from tests.support.mock_model import Http, MockModel

RULE = "Squash migrations before a release."
SAID = ["squash the migrations before we release", "Thanks. please squash those migrations first"]


def agreeable(call, rule=RULE, practice=None):
    """A model that finds one habit in every message about migrations, and upholds everything."""
    asked = json.JSONDecoder().raw_decode(call.prompt, call.prompt.index("{"))[0]
    if "messages" in asked:
        found = [it for it in asked["messages"] if "squash" in it["text"]]
        cited = [{"message": it["message"], "words": it["text"][it["text"].index("squash") :]} for it in found]
        return {"habits": [{"rule": rule, "layer": "done", "quotes": cited}] if cited else []}
    if "drafts" in asked:
        drafts = [it["draft"] for it in asked["drafts"]]
        return {"groups": [{"drafts": drafts, "rule": rule, "layer": "done", "practice": practice}]}
    return {"verdicts": [verdict(it["rule"], [quote["quote"] for quote in it["quotes"]]) for it in asked["rules"]]}


def verdict(rule, supporting, opposing=(), claims_more=False):
    return {"rule": rule, "supporting": supporting, "opposing": opposing, "claims_more": claims_more}


@pytest.fixture
def mock():
    with MockModel(agreeable).serve(Home(Path.home())) as mock:
        yield mock


def mined(turns, **options):
    return mined_with(turns, model=background_model(turns), **options)


def test_drafts_from_separate_chunks_merge_and_are_then_checked(mock):
    chatter = [said(3, f"{n} " + "look at the next widget " * 60) for n in range(25)]
    turns = [said(1, SAID[0]), *chatter, said(2, SAID[1])]
    (rule,) = mined(turns).passed
    assert (rule.rule, rule.origin, quotes(rule)) == (RULE, "model", [SAID[0], "please squash those migrations first"])
    assert [next(iter(json.loads(call.prompt))) for call in mock.calls] == ["messages", "messages", "drafts", "rules"]


@pytest.mark.parametrize(
    ("second", "code"),
    [
        ({"message": 1, "words": "squash every migration"}, "no_verbatim_quote"),
        ({"message": -1, "words": "squash those migrations"}, "no_verbatim_quote"),
        ({"message": 0, "words": "before we release"}, "single_session"),
    ],
)
def test_a_models_quotes_meet_the_same_gate_and_are_refused(mock, second, code):
    mock.script({"habits": [{"rule": RULE, "layer": "done", "quotes": [{"message": 0, "words": SAID[0]}, second]}]})
    findings = mined(sessions(*SAID))
    assert (findings.passed, [it.code for it in findings.dropped]) == ([], [code])
    assert "only session" in findings.dropped[0].reason


@pytest.mark.parametrize(
    ("doubt", "code"),
    [
        (verdict(0, [0, 1], claims_more=True), "overclaim"),
        (verdict(0, []), "overclaim"),
        (verdict(0, [0, 7]), "single_session"),
    ],
)
def test_a_rule_that_the_check_doubts_is_refused(mock, doubt, code):
    mock.script(agreeable, agreeable, {"verdicts": [doubt]})
    assert [it.code for it in mined(sessions(*SAID)).dropped] == [code]


def test_a_rule_that_says_always_without_its_quotes_is_sent_back_and_passes_once_narrowed(mock):
    mock.answer = lambda call: agreeable(call, "Always squash migrations.")
    narrowed = {"verdicts": [verdict(0, [0, 1], claims_more=True) | {"narrowed": RULE}]}
    mock.script(mock.answer, mock.answer, mock.answer, narrowed)
    assert [rule.rule for rule in mined(sessions(*SAID)).passed] == [RULE]
    assert "it says always or never" in mock.calls[-1].prompt


def test_a_quote_that_the_check_turns_round_becomes_a_contradiction(mock):
    mock.script(agreeable, agreeable, {"verdicts": [verdict(0, [1, 2], opposing=[0])]})
    findings = mined(sessions(*SAID, "squashing them was a mistake"))
    assert len(findings.passed[0].receipts) == 2
    assert [it.quote for it in findings.contradictions[0].receipts_against] == ["squashing them was a mistake"]


@pytest.mark.parametrize("step", range(3))
@pytest.mark.parametrize("failure", [Http(500), "You have reached your limit.", {"verdicts": []}])
def test_a_failing_model_raises_at_any_step(mock, step, failure):
    mock.script(*[agreeable] * step, failure, failure)
    with pytest.raises(ModelError):
        mined(sessions(*SAID))


def test_a_key_outlasts_the_models_wording(mock):
    turns = sessions(*SAID)
    first = keys(mined(turns))
    mock.answer = lambda call: agreeable(call, "Before releasing, squash the migrations.", practice="no-such")
    assert keys(mined([*turns, said(3, "squash them again")])) == first
    mock.answer = lambda call: agreeable(call, practice="tidy-history")
    assert keys(mined(turns)) == ["tidy-history"]


def test_only_own_words_that_may_be_sent_are_sent_and_the_rest_is_mined_here(mock):
    config = Home(Path.home()).local_config
    config.write_text('offline_repos = ["acme/vault"]\n' + config.read_text())
    vault = Place("/code/vault", "/code/vault", "/code/vault", ("acme/vault",))
    turns = [
        *sessions(*SAID),
        said(3, "PRIVATE. Keep it simple", vault),
        said(4, "PRIVATE. This is overengineered", vault),
        said(5, "PRIVATE paste, then my own words", pastes=((0, 13),)),
        said(6, "PRIVATE arguments of a command", via="command_args"),
    ]
    findings = mined(turns)
    assert {rule.origin for rule in findings.passed} == {"model", "catalogue"}
    assert "2 messages that may not be sent" in findings.method
    assert not any("PRIVATE" in json.dumps(call.body) for call in mock.calls)


def test_a_repo_taken_offline_during_the_audit_is_not_sent_again(mock):
    def go_offline(call):
        config = Home(Path.home()).local_config
        config.write_text('offline_repos = ["acme/shop"]\n' + config.read_text())
        return agreeable(call)

    mock.script(go_offline)
    with pytest.raises(ModelError, match="no longer be sent"):
        mined(sessions(*SAID))
    assert len(mock.calls) == 1


def test_cancelling_makes_no_further_call(mock):
    with pytest.raises(MiningCancelledError):
        mined(sessions(*SAID), reader=MeaningReader(use_encoder=False, cancelled=lambda: bool(mock.calls)))
    assert len(mock.calls) == 1
