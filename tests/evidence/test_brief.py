import json

import pytest
from markdown_it import MarkdownIt

from goodcall.evidence.brief.grounding import unfounded
from tests.evidence.lines import HOSTILE, append, capture, entry, id_of
from tests.evidence.test_export import Parsed
from tests.outline.test_summary import Work
from tests.support.jobs import Agent
from tests.support.mock_model import Http, MockModel
from tests.support.sessions import GOOD_CALL, PROPOSAL

RETRY = entry(
    "retry",
    summary="Rejected retrying a payment call.",
    agent_context="The agent proposed a retry on timeouts.",
    why_it_was_good="The call was not idempotent, so a retry would charge twice.",
)
CACHE = entry(
    "cache", "2026-05-02", category="scope-discipline", summary="Cut a cache.", why_it_was_good="It was small."
)
STORY = {
    "title": "Refused to retry a payment call",
    "situation": "The agent proposed a retry on timeouts.",
    "call": "I rejected the retry.",
    "reason": "The call was not idempotent.",
    "result": "",
    "calls": [1],
}


def draft(**changes):
    return {"themes": [{"title": "Thinking about failure", "stories": [STORY | changes]}]}


def stories(output):
    return [story for theme in json.loads(output)["themes"] for story in theme["stories"]]


@pytest.fixture
def stocked(running):
    append(running.store, CACHE, RETRY)
    append(running.sidecar, capture("retry"), capture("unworded"))
    return running


def committed_call(home, *where, **options):
    work = Work(home, *where, **options).say(GOOD_CALL, PROPOSAL).agent("You're right, I'll drop the retry.")
    work.edit("pay.py").shell('git commit -am "Drop the retry"', "[main 1a2b3c4] Drop the retry").agent("Done.")
    home.caught_up()


def test_with_no_model_it_is_ranked_grouped_and_from_the_main_store_alone(stocked):
    append(stocked.store, entry("edited", summary="Moved billing to Stripe in src/pay.py."))
    done = stocked.run("brief", check=0)
    assert [line for line in done.stdout.split("\n") if line.startswith("##")] == [
        *("## Course correction", "### Rejected retrying a payment call", "## Scope discipline", "### Cut a cache"),
    ]
    assert "10 March 2026" in done.stdout
    assert not any(private in done.stdout for private in ("verbatim", "acme", "Stripe"))
    assert "left out 1 entry" in done.stderr
    [story] = stories(stocked.run("brief", "--json", "--during", "2026-Q2", check=0).stdout)
    assert story["entries"] == [id_of("cache")]


def test_a_private_brief_has_words_and_commits_and_marks_what_is_not_reviewed(running):
    committed_call(running, days_ago=3)
    assert stories(running.run("brief", "--json", check=0).stdout) == []
    private = running.run("brief", "--private", check=0).stdout
    assert private.startswith("# Judgment calls (private)\n\n")
    assert all(part in private for part in ("Stripe", "Commit 1a2b3c4: Drop the retry", "not yet reviewed"))
    assert len(stories(running.run("brief", "--private", "--json", "three attempts").stdout)) == 1  # the agent's words
    running.run("review", "--keep", running.json("queue")[0]["id"], check=0)
    assert [story["reviewed"] for story in stories(running.run("brief", "--private", "--json").stdout)] == [True]


def test_a_model_picks_themes_and_writes_and_is_shown_nothing_private(stocked):
    with MockModel(draft()).serve(stocked) as model:
        stocked.run("brief", "--no-model", check=0)
        stocked.stop()  # it needs no daemon
        page = stocked.run("brief", check=0).stdout
    assert "## Thinking about failure\n\n### Refused to retry a payment call" in page
    assert id_of("retry")[:8] in page
    assert len(model.calls) == 1
    assert "verbatim" not in model.calls[0].prompt


@pytest.mark.parametrize(
    "lie",
    [
        {"reason": "It would have cost 40% of orders."},
        {"call": "I told Priya to drop the retry."},
        {"result": "No customer was charged again."},
        {"calls": [1, 9]},
    ],
)
def test_a_story_that_its_entries_do_not_hold_gives_way_to_the_entry(stocked, lie):
    with MockModel(draft(**lie)).serve(stocked) as model:
        done = stocked.run("brief", "--json", check=0)
    assert len(model.calls) == 2
    assert [story["title"] for story in stories(done.stdout)] == ["Rejected retrying a payment call"]
    assert "refused 1 story" in done.stderr


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("I capped it at 3 tries in `pay.py`, for the Stripe API.", []),
        ("Retries were capped at three. Nobody objected.", []),
        ("I capped it at 30 tries.", ["30"]),
        ("I capped five queues.", ["five"]),
        ("Kafka needed a cap, as did postgres.", ["Kafka", "postgres"]),
        ("I changed refund_all and tax.py.", ["refund_all", "tax.py"]),
        ("I capped it in Node.js.", []),
        ("The cap shipped.", ["shipped"]),
    ],
)
def test_numbers_names_and_results_must_be_in_the_source(text, added):
    assert list(unfounded(text, "cap the stripe api at 3 tries in src/pay.py, on nodejs")) == added


def test_a_failing_model_is_named_and_the_plain_brief_given(stocked):
    with MockModel(Http(500)).serve(stocked):
        done = stocked.run("brief", check=0)
    assert "Rejected retrying" in done.stdout
    assert "without a model" in done.stderr


def test_the_agent_writes_it_and_never_sees_an_offline_repo(running):
    committed_call(running)
    vault = Work(running, running.repo("vault", "https://example.test/acme/vault.git"))
    vault.say("don't cache the walrus tokens, because they expire after a minute", "I'll add a cache.")
    running.caught_up()
    running.run("repos", "offline", "acme/vault", check=0)
    assert "walrus" in running.run("brief", "--private", check=0).stdout
    agent = Agent(running)
    agent.run("brief", "--private")
    assert "Stripe" in agent.output
    assert "walrus" not in agent.output
    request = agent.start("brief", "--private")
    assert "walrus" not in request.text
    mend = agent.answer(request, draft(result="It was merged."))
    assert "merged" in mend.text
    assert agent.answer(mend, draft(result="The retry was dropped in a commit.")) is None
    assert "**Result:** The retry was dropped" in agent.output
    assert "walrus" not in agent.output


def test_calls_that_an_agent_may_not_see_do_not_crowd_out_those_that_it_may(stocked):
    append(stocked.sidecar, *(capture(f"vault {n}", "2026-06-01", repo="acme/vault") for n in range(12)))
    stocked.store.write_text("")
    stocked.shared_config.write_text('offline_repos = ["acme/vault"]\n')
    stocked.run("integrate", "claude", "--yes", check=0)

    done = stocked.run("relay", "claude", "brief", "--private", "--json", "-n", "1", check=0)

    assert [story["project"] for story in stories(done.stdout)] == ["acme/shop"]
    assert "left out 12 calls" in done.stderr


def test_users_text_stays_text(stocked):
    append(stocked.sidecar, capture("hostile", user_verbatim=HOSTILE, repo="<b>x</b>", title="<img src=x> a title"))
    markdown = MarkdownIt("commonmark").render(stocked.run("brief", "--private", check=0).stdout)
    for page in (markdown, stocked.run("brief", "--private", "--format", "html", check=0).stdout):
        assert "pwned" in page
        assert not {"script", "img", "a", "b"} & {tag for tag, _ in Parsed(page).tags}
        assert "\x1b" not in page
