import pytest

from goodcall.outline.lint import lint
from goodcall.outline.session.summary import NO_MODEL_NOTE, SessionFacts
from goodcall.outline.session.timeline import timeline
from goodcall.transcripts.activity import read_session
from tests.outline.test_prose import FAITHFUL, PLAIN, answer
from tests.outline.test_summary import Work
from tests.support.jobs import Agent
from tests.support.mock_model import MockModel
from tests.support.sessions import GOOD_CALL, PROPOSAL

DRAFT = {
    "about": {"text": "The session made checkout safe against double charges", "at": [1]},
    "changed": [{"area": "src/pay.py", "text": "Charges once, with no retry.", "at": [4]}],
    "decisions": [{"text": "The user refused a retry, because the call is not idempotent.", "at": [3]}],
    "next": [{"text": "Test refunds.", "at": [5]}],
    "open_questions": [],
}


def worked(home, *where):
    work = Work(home, *where).say("make the checkout safer").say(GOOD_CALL, PROPOSAL).edit("src/pay.py")
    work.shell('git commit -am "Stop retrying"', "[main 1a2b3c4] Stop retrying")
    return work.agent("Done. Refunds have no test yet.")


def summary(home, target, *options):
    return home.run("gist", "summary", target, "--width", "300", *options, check=0)


def test_the_model_words_a_summary_and_the_transcript_gives_its_files_and_commits(home):
    work = worked(home)
    with MockModel(DRAFT).serve(home) as model:
        outline = summary(home, work.file).stdout
        assert NO_MODEL_NOTE in summary(home, work.file, "--no-model").stdout
    assert len(model.calls) == 1
    assert "a. `src/pay.py`\n            ↪ Charges once, with no retry." in outline
    assert all(part in outline for part in ("The user refused a retry", "i. Test refunds", "1a2b3c4"))
    assert NO_MODEL_NOTE not in outline
    assert lint(outline, 300) == []


@pytest.mark.parametrize(
    ("lie", "named"),
    [
        ({"changed": [{"area": "src/tax.py", "text": "Rounds.", "at": [4]}]}, "src/tax.py"),
        ({"next": [{"text": "Revert commit 9f8e7d6.", "at": [5]}]}, "9f8e7d6"),
        ({"decisions": [{"text": "The user allowed 30 retries.", "at": [3]}]}, "30"),
        ({"next": [{"text": "Call `refund_all`.", "at": [5]}]}, "refund_all"),
        ({"next": [{"text": "Ship it.", "at": [99]}]}, "Cite"),
    ],
)
def test_what_the_session_does_not_hold_is_refused(home, lie, named):
    with MockModel(DRAFT | lie).serve(home) as model:
        done = summary(home, worked(home).file)
    assert named in model.calls[1].prompt.rpartition("not accepted")[2]
    assert NO_MODEL_NOTE in done.stdout
    assert "built-in" in done.stderr


@pytest.mark.parametrize("kept_out", ["paused", "forgotten", "offline"])
def test_a_session_with_words_that_were_kept_out_gets_the_built_in_summary(running, kept_out):
    work = worked(running, running.repo("shop", "https://example.test/acme/shop.git"))
    running.caught_up()
    if kept_out == "paused":
        running.run("pause", check=0)
        work.say("a private remark")
        running.run("resume", check=0)
    elif kept_out == "forgotten":
        running.run("forget", running.json("queue")[0]["id"], "--yes", check=0)
    else:
        running.run("repos", "offline", "acme/shop", check=0)
    running.caught_up()
    with MockModel(DRAFT).serve(running, batch_wait_seconds=3000) as model:
        assert all(NO_MODEL_NOTE in summary(running, target).stdout for target in (work.id, work.file))
    assert [call for call in model.calls if "<session>" in call.prompt] == []
    agent = Agent(running)
    assert agent.start("gist", "summary", work.id, check=1) is None


def test_the_agent_summarizes_its_own_session_while_that_grows(running):
    work = worked(running)
    running.caught_up()
    agent = Agent(running)
    request = agent.start("gist", "summary", work.id, "--width", "300")
    assert GOOD_CALL in request.text
    work.shell("goodcall relay claude --as-model gist summary", request.outputs[0]).agent("Answering.")
    mend = agent.answer(request, DRAFT | {"next": [{"text": "Wait 90 days.", "at": [5]}]})
    assert "90" in mend.text
    assert agent.answer(mend, DRAFT) is None
    assert "The user refused a retry" in agent.output


def test_the_agent_outlines_prose_and_is_told_what_to_mend(running):
    agent = Agent(running)
    mend = agent.answer(agent.start("gist", input=PLAIN), answer("Redis"))
    assert "redis" in mend.text
    assert agent.answer(mend, FAITHFUL) is None
    assert "- Worker\n    A. cache may be stale" in agent.output


def test_a_long_session_fits_a_request_with_its_start_and_its_end(home):
    work = Work(home).say("the opening request")
    for number in range(300):
        work.say(f"request {number} " + "word " * 200, "reply " * 300)
    entries = timeline(SessionFacts(read_session([str(work.agent("The closing words.").file)])))
    assert sum(map(len, entries)) < 41_000
    assert (entries[0], entries[-1]) == ("User: the opening request", "Agent: The closing words.")
