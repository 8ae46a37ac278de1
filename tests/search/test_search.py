"""Search as its user meets it. Without the encoder, unless a test asks for it."""

import json
import shlex
import sqlite3
from contextlib import closing

from goodcall.models.encoder_files import REPOSITORY, REVISION, SHA256
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, GOOD_CALLS, PROPOSAL, Session

ERRAND = "please rename the zebrafish helpers"
ELSEWHERE = {
    "v": 1,
    "id": "e15e0000000000000000",
    "rev": 1,
    "date": "2025-02-03",
    "category": "bug-catch",
    "summary": "Caught a leap-year overflow in the invoice calendar",
    "why_it_was_good": "Bills would have gone out a day late",
    "anonymized": True,
}


def titles(home, *query):
    return [hit["title"] for hit in home.json("search", *query)]


def searched(home, words, **params):
    return home.call("search", words=[words], **params)["hits"]


def searchable(home):
    home.caught_up()
    wait_for(lambda: home.call("status")["searchable"], timeout=120, what="the vectors")


def add_entry_from_elsewhere(home):
    with home.store.open("a") as store:
        store.write(json.dumps(ELSEWHERE) + "\n")


def test_entries_suggestions_and_turns_are_found_and_shown_with_or_without_the_daemon(running):
    Session(running, days_ago=3).say(GOOD_CALLS[2])
    session = Session(running).say(GOOD_CALL, PROPOSAL).say(ERRAND).say(CHORE)
    assert running.caught_up()["searchable"]
    add_entry_from_elsewhere(running)
    expected = {"idempotent": "kept", "price": "suggested", "renaming zebrafish": "turn", "invoices": "kept"}

    hits = {words: searched(running, words) for words in expected}

    assert {words: [hit["standing"] for hit in found] for words, found in hits.items()} == {
        words: [standing] for words, standing in expected.items()
    }
    for (hit,) in hits.values():
        shown = running.call("show", id=hit["id"][:8])["entry"]
        assert (shown["id"], shown.get("standing", "kept")) == (hit["id"], hit["standing"])
    (turn,) = hits["renaming zebrafish"]
    assert (turn["session"], turn["project"], turn["words"]) == (session.id, "shop", ERRAND)

    running.stop()
    page = running.run("search", "zebrafish", check=0)
    assert f"{turn['id'][:8]}  {turn['ts'][:10]}  turn  shop\n  rename the zebrafish helpers" in page.stdout
    assert "by words alone: the sentence encoder is missing" in page.stderr
    page = running.run("show", turn["id"], check=0).stdout
    assert ERRAND in page
    assert "Nothing matches" in running.run("search", "quasar", check=0).stdout

    running.start()
    running.run(*shlex.split(page.partition("goodcall ")[2].partition("\n")[0]), check=0)  # the way to keep it
    assert [hit["standing"] for hit in searched(running, "zebrafish")] == ["kept"]


def test_the_filters_apply_before_the_limit(running):
    api = running.repo("api", "https://github.com/acme/api.git")
    Session(running, api, days_ago=40).say("look at the cache once more, and then tell me what else there is to do")
    Session(running, days_ago=3).say(GOOD_CALLS[2])
    Session(running).say("clear cache")
    running.caught_up()
    (suggestion,) = running.json("queue")

    assert titles(running, "cache", "-n", 1) == ["clear cache"]
    assert "once more" in titles(running, "cache", "-n", 1, "--repo", "acme/api")[0]
    assert "once more" in titles(running, "cache", "-n", 1, "--until", "30d")[0]
    assert len(titles(running, "cache", "--since", "7d")) == 2
    assert titles(running, "cache", "--category", suggestion["category"]) == [suggestion["title"]]


def test_any_query_is_just_text(running):
    Session(running).say(ERRAND).say("キャッシュは使わないでください").say("the café menu is NOT near")
    running.caught_up()

    for syntax in (
        '"{}',
        "{}*",
        "text:{}",
        "NEAR({} x)",
        "^{}",
        "-{}",
        "{} NOT {}",
        "({}",
        "{}\0",
        "'{}'; --",
        "{} AND",
    ):
        assert searched(running, syntax.replace("{}", "ZEBRAFISH"))[0]["words"] == ERRAND
    assert [searched(running, nothing) for nothing in ('"', "*", "🦓", "zebra*")] == [[]] * 4
    assert [len(searched(running, words)) for words in ("キャッシュ", "cafe", "NOT")] == [1, 1, 1]
    assert "say what to look for" in running.run("search", " ", check=2).stderr
    assert "at most 2,000" in running.request("search", words=["x" * 2001])["error"]["message"]


def test_log_mentions_the_matches_in_the_queue(running):
    Session(running, days_ago=3).say(GOOD_CALLS[2]).say("look at the prices")
    running.caught_up()

    assert "1 match waits in the review queue" in running.run("log", "PRICES", check=0).stdout
    assert running.call("log", words=["prices"], repo="other")["queued"] == 0
    assert running.call("log", words=["prices", "zebra"])["queued"] == 0


def test_new_wording_replaces_the_old(running):
    Session(running).say(GOOD_CALL, PROPOSAL)
    running.caught_up()
    (entry,) = running.entries()

    for word in ("duplicate", "repeated"):
        running.run("review", "--edit", entry["id"], f"summary=Prevented a {word} debit", check=0)
        assert [hit["id"] for hit in searched(running, word)] == [entry["id"]]
    assert searched(running, "duplicate") == []


def test_forgetting_leaves_no_token_and_no_vector(running):
    # One word in each place, and unlike any other, since FTS5 stores a token without the start that it shares.
    Session(running).say("look at qzxvkwj now")
    Session(running).say(CHORE)
    running.caught_up()
    running.store.write_text(json.dumps(ELSEWHERE | {"summary": "Caught jwkvxzq in time"}) + "\n")
    ids = [searched(running, word)[0]["id"] for word in ("qzxvkwj", "jwkvxzq")]

    running.run("forget", *ids, "--yes", check=0)

    assert running.files_holding("zxvkwj") == running.files_holding("wkvxzq") == []
    assert searched(running, "qzxvkwj jwkvxzq") == []
    assert len(searched(running, "commit")) == 1
    with closing(sqlite3.connect(running.state / "state.db")) as database:
        assert database.execute("SELECT count(*) FROM search_vectors").fetchone() == (1,)


def test_a_skipped_repos_entry_is_found_but_nothing_of_it_is_in_the_database(running):
    api = running.repo("api", "https://github.com/acme/api.git")
    Session(running, api).say(GOOD_CALL, PROPOSAL).say("look at qzxvkwj now")
    running.caught_up()
    assert len(searched(running, "idempotent qzxvkwj")) == 2

    running.shared_config.write_text('skip_repos = ["acme/api"]\n')
    wait_for(lambda: not running.call("status")["counts"]["turns"] and not running.files_holding("zxvkwj"))

    assert [hit["standing"] for hit in searched(running, "idempotent qzxvkwj")] == ["kept"]
    assert set(running.files_holding("dempot")) == {running.sidecar.name}


def as_agent(home, method, **params):
    with home.connect() as connection, connection.makefile() as lines:
        request = {"v": 1, "method": method, "params": params, "for_agent": "claude"}
        connection.sendall(json.dumps(request).encode() + b"\n")
        return json.loads(lines.readline())


def test_an_agent_gets_its_project_and_neither_withheld_turns_nor_pastes(running):
    running.run("integrate", "claude", "--yes", check=0)
    shop, api, vault = (running.repo(name, f"https://github.com/acme/{name}.git") for name in ("shop", "api", "vault"))
    running.shared_config.write_text('offline_repos = ["acme/vault"]\n')
    paste = 'Traceback (most recent call last):\n  File "walrus.py", line 1, in <module>\nKeyError: walrus'
    Session(running, shop).say(f"{'we went over a lot today, and ' * 30}the zebrafish fails:\n\n```\n{paste}\n```")
    Session(running, api).say(ERRAND)
    Session(running, vault).say("zebrafish")
    running.caught_up()
    add_entry_from_elsewhere(running)

    def found(words, **params):
        return as_agent(running, "search", words=[words], **params)["result"]["hits"]

    (secret,) = searched(running, "zebrafish", limit=1)
    assert secret["project"] == "acme/vault"
    assert [hit["project"] for hit in found("zebrafish", all_projects=True, limit=1)] == ["acme/api"]
    (hit,) = found("zebrafish", folder=str(shop))
    assert "zebrafish" in hit["words"]
    assert len(hit["words"]) <= 300
    detail = as_agent(running, "call", id=hit["id"][:8])["result"]
    assert detail["title"] == hit["title"]
    assert "walrus" not in json.dumps([hit, detail])
    assert found("walrus invoice", all_projects=True) == []
    assert not as_agent(running, "search", words=["zebrafish"])["ok"]
    assert as_agent(running, "call", id=secret["id"])["error"]["code"] == "withheld"


def test_meaning_is_searched_once_the_vectors_are_there_also_after_a_rebuild(with_encoder):
    home = with_encoder
    session = Session(home)
    for text in (*GOOD_CALLS, CHORE, ERRAND):
        session.say(text)
    home.env["GOODCALL_CAPTURE__ENCODER"] = "false"
    home.start()
    home.caught_up()
    home.stop()
    del home.env["GOODCALL_CAPTURE__ENCODER"]
    assert "yet to make their vectors" in home.run("search", "pagination bug", check=0).stderr

    for _ in range(2):
        home.start()
        searchable(home)
        found = home.call("search", words=["billing customers doubly"])
        assert (found["hits"][0]["words"], found["by"], found["notes"]) == (GOOD_CALL, "meaning", [])
        assert searched(home, "giraffe astronomy") == []
        home.stop()
        (home.state / "state.db").unlink()


def test_a_broken_encoder_leaves_word_search(running):
    for name in SHA256:
        file = running.path / ".cache/huggingface/hub" / f"models--{REPOSITORY.replace('/', '--')}"
        file = file / "snapshots" / REVISION / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("cut short")
    Session(running).say(ERRAND)
    searchable(running)

    found = running.call("search", words=["zebrafish"])

    assert (found["hits"][0]["words"], found["by"]) == (ERRAND, "words")
    assert "words alone" in found["notes"][0]
