import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodcall.moments.wording import mark_spans, write_entry
from goodcall.privacy.leaks import find_leak
from goodcall.turn import AgentMove
from tests.wording.turns import context_for, make_turn


def entry_for(text, *, anonymized=True, never_mention=(), **fields):
    turn = make_turn(text, **fields)
    context = context_for(turn, anonymized=anonymized, never_mention=never_mention)
    wording = write_entry(turn, context)
    return wording and f"{wording.summary}. {wording.why_it_was_good}."


WORDED = {
    "don't retry there, the Stripe call isn't idempotent so we'd charge twice":
        "Rejected retrying a call that was not idempotent. Retrying would have charged twice.",
    "keep the parser pure and inject the clock, then we can replay old logs in tests":
        "Called for keeping the parser pure and injecting the clock. That way, old logs could be replayed in tests.",
    "won't that skip the last page when the count is an exact multiple of 50?":
        "Raised the case where the count was an exact multiple of 50. "
        "The concern was that the change would skip the last page.",
    "leave the migration out, nobody has data in the old format yet":
        "Called for leaving the migration out. Nobody had data in the old format.",
    "the bank only posts settlements on weekdays, so Monday's file holds three days":
        "Pointed out that the bank only posted settlements on weekdays. As a result, Monday's file held three days.",
    "use Postgres instead of Redis, since we need transactions":
        "Chose a relational database over an in-memory store. Transactions were needed.",
    "use pnpm instead of npm, since the lockfile is already in that format":
        "Chose a particular package manager over another. The lockfile was already in that format.",
    "We should pin the version, otherwise the next release could break our CI":
        "Proposed pinning the version. Without that, the next release could break the CI.",
    "don't call fetchUser inside the loop, because that makes one query per row":
        "Rejected calling a function for fetching the user inside the loop. That made one query per row.",
    "Don't put the API key in the frontend bundle, anyone can read it":
        "Asked that the API key not be put in the frontend bundle. Anyone could read it.",
    "don't share the client between threads because it isn't thread-safe":
        "Rejected sharing the client between threads. It was not thread-safe.",
    "Can we make the job idempotent? The scheduler sometimes runs it twice.":
        "Suggested making the job idempotent. The scheduler sometimes ran it twice.",
    "don't forget to close the socket, otherwise we leak descriptors":
        "Called for closing the socket. Otherwise, descriptors would be leaked.",
    "don't use the cache, it works but it is slow on large tables":
        "Rejected using the cache. It worked, but it was slow on large tables.",
    "don't cache the token unless it is signed, because anyone can forge it":
        "Rejected caching the token unless it was signed. Anyone could forge it.",
    "don't just log the error, because the caller needs to know":
        "Rejected just logging the error. The caller needed to know.",
    "maybe drop the retry loop? the SDK might already retry":
        "Suggested dropping the retry loop. The SDK might already retry.",
    "drop the index, because I think the planner never uses it":
        "Called for dropping the index. The planner apparently never used it.",
    "how does the lookup work if two users share an email address?":
        "Raised the case where two users shared an email address. The open question was how the lookup worked.",
    "when we build the package, the fixtures are not shipped, right?":
        "Raised the case where the package was built. The concern was that the fixtures were not shipped.",
    "Skip the Windows build for now since the runner is broken":
        "Called for skipping a particular operating system build for the time being. The runner was broken.",
    "the ids are not unique across shards":
        "Flagged a problem with the IDs. They were not unique across shards.",
    "I think the new index caused the slow inserts":
        "Raised a point about the new index. The concern was that it caused the slow inserts.",
    "you removed the null check but the field is optional in the schema":
        "Pointed out that the agent had removed the null check. However, the field was optional in the schema.",
    "what happens if two workers pick up the same job? I don't see any locking":
        "Raised the case where two workers picked up the same job. The concern was that there was no locking.",
    "Can we split this into two PRs? The rename makes the diff impossible to review.":
        "Suggested splitting the change into two PRs. The rename made the diff impossible to review.",
    "The health check shouldn't hit the database, because the orchestrator restarts slow pods":
        "Proposed that the health check not hit the database. The orchestrator restarted slow pods.",
    "don't edit Cargo.lock, because the bot rewrites it":
        "Rejected editing the lock file. The bot rewrote it.",
    "frob blarg zorp. anyway dont log the reqest body, it contains passwords":
        "Rejected logging the request body. It contained passwords.",
    "switch to a set, this is too slow for large inputs":
        "Called for switching to a set. The existing approach was too slow for large inputs.",
    "never store the price as a float, the rounding errors add up across line items":
        "Rejected storing the price as a float. The rounding errors added up across line items.",
    "Don't rename the table, drop the column, or touch the triggers, because billing reads all three.":
        "Rejected renaming the table, dropping the column or touching the triggers. Billing read all three.",
    "Use a map for this. Actually no, keep the list, because order matters.":
        "Called for keeping the list. The order mattered.",
    "I'd rather we didn't disable the button while it submits. Keyboard focus gets dropped.":
        "Argued against disabling the button while it submitted. Keyboard focus was dropped.",
    "what's the point of the queue if we await the result right after pushing to it":
        "Questioned the need for the queue. The result was awaited after pushing to it.",
    "why copy the whole struct? we only need the id":
        "Questioned the need to copy the whole struct. The project only needed the ID.",
    "zip codes can start with a zero, so that column has to be text":
        "Proposed that the column be text. Zip codes could start with a zero.",
    "no need for the mutex, this only ever runs on the main loop":
        "Saw no need for the mutex. The code only ever ran on the main loop.",
    "please don't amend commits - they are already pushed":
        "Rejected amending commits. They were already pushed.",
    "what about a cursor instead of an offset? rows get inserted while people are paging":
        "Suggested a cursor rather than an offset. Rows were inserted while people were paging.",
    "the loop variable is captured by the closure, all the callbacks will get the last item":
        "Pointed out that the loop variable was captured by the closure. All the callbacks would get the last item.",
    "the problem with caching by url is that the same url returns different things per language header":
        "Flagged a problem with caching by URL. The same URL returned different things per language header.",
    "just delete the old endpoint rather than port it, logs show zero calls in six months":
        "Called for deleting the old endpoint rather than porting it. Logs showed zero calls in six months.",
    "Stop adding fallbacks, because they hide the real failure.":
        "Rejected adding fallbacks. They hid the real failure.",
    "don't cache that response because it has the user's permissions in it":
        "Rejected caching the response. The user's permissions were in it.",
    "you drop the column in the same deploy, so the old pods crash as soon as the migration lands":
        "Pointed out that the column was dropped in the same deploy. "
        "As a result, the old pods crashed once the migration landed.",
    "batch the inserts to avoid a round trip per row":
        "Called for batching the inserts. The point was avoiding a round trip per row.",
    "I'm fine dropping the legacy flag, nobody passes it anymore":
        "Accepted dropping the legacy flag. Nobody passed it anymore.",
    "Keep the old route, it's baked into cron jobs we can't see.":
        "Called for keeping the old route. It was baked into scheduled jobs that the project could not see.",
    "one long line will hang the worker, so split on commas":
        "Called for splitting on commas. As things stood, one long line would hang the worker.",
    "Why are these extra queries needed? In terms of behavior, it seems redundant.":
        "Questioned why the extra queries were needed. In terms of behavior, that seemed redundant.",
    "use POST instead of GET, since the token would end up in the logs":
        "Chose a write request over a read request. The token would have ended up in the logs.",
}  # fmt: skip


@pytest.mark.parametrize(("text", "entry"), WORDED.items())
def test_a_plainly_reasoned_turn_is_reported_faithfully(text, entry):
    assert entry_for(text) == entry


@pytest.mark.parametrize(
    "text",
    [
        "it's not that we need a cache, the query is just slow",
        "I don't think it's slow because of the cache",
        "is the login failing because the token expired?",
        "you said we should drop the index because the planner never uses it",
        "no retry on failure, the job is not idempotent",
        "we can't not validate the input, because the form is public",
        "keep the lock, not because the writer is fast but because frobbing is simple",
        "Drop the index because the planner never uses it. Actually no, never mind.",
        "Let's say we drop the index. The query is slow, so the page times out.",
        "drop the index except on the frob shard, because the planner never uses it",
        "list the changes since the release was tagged",
        "remove it, it is bad",
        "don't add a cache",
        "update the description and then I will merge",
        "looks like the image is broken. in the staging preview",
        "show a banner saying frob zorp, some reports miss the totals so users can rebuild them",
        "don't cache the token\nunless frob zorps it, because anyone can forge it",
        "> don't cache the token, because it expires after five minutes",
        "according to the frob bot, the parser is too slow for large files",
        "the parser is no longer fragile on empty input",
        "the cache key does not include the tenant id. That is intended.",
        "should we drop the index? no, the planner still uses it",
        "we could drop the index but the planner still uses it",
        "for frob users only, skip the check, the token is already verified",
        "can we not log the token? anyone can read the logs",
        "the flag is redundant",
        "the queue is empty, so I wouldn't expect a temporary file",
        "Don't add an abstraction just because two functions look alike.",
        "Don't delete the test because it's flaky; delete it because the feature is gone.",
        "Treat warnings as errors as long as we're on the release branch.",
        "You may not change the public signature, though you may add an overload.",
        "let's not add the target, we don't ship there",
        "add a test to check we print the wrong name",
        "the logs were at the default level, not debug",
        "compare the changes with them, because the rest is noise from the formatter",
        "use a feature branch to make code changes",
        "we need the check to be run but still allow the push since this is a valid action",
        "When the folder doesn't exist, this fails.",
        "looks like we are not saving its value on the first run",
        "Don't raise the limit. The import took two seconds last week and now takes fifty.",
        "hash the lockfile otherwise ci keeps restoring last months deps",
        "tell me what we could simplify if:\n- we don't need to care about conflicts, we always overwrite",
        "キャッシュは追加しないでください。遅くなるからです。",
        "",
    ],
)
def test_a_turn_that_could_be_misreported_stays_unworded(text):
    assert entry_for(text) is None


def test_pasted_and_echoed_words_are_not_the_users():
    text = "Don't cache the token, because it expires after five minutes."
    assert entry_for(text)
    assert entry_for(text, pastes=((0, len(text)),)) is None
    assert entry_for(text, agent=AgentMove(f"One note. {text}")) is None


def test_a_message_pasted_after_a_colon_ends_with_its_line():
    text = "Don't cache the token, because it expires after five minutes."
    assert entry_for(f"I get this warning: Stale entry found. {text}") is None
    assert entry_for(f"I get this warning: Stale entry found.\n{text}") == entry_for(text)
    assert entry_for("don't swallow the error: the caller needs it")


def test_a_long_turn_needs_a_word_that_links_the_reason():
    filler = " ".join(["The rest of the plan reads well to me and the order of the steps is right."] * 4)
    loose, linked = (f"Don't cache the token{link} it expires after five minutes." for link in (",", " because"))
    assert entry_for(loose)
    assert entry_for(f"{loose}\n\n{filler}") is None
    assert entry_for(f"{linked}\n\n{filler}") == entry_for(loose)


VERBS = {"cache": "caching", "log": "logging", "delete": "deleting", "rename": "renaming", "validate": "validating"}
REFUSALS = ["don't", "do not", "never", "let's not", "we shouldn't", "I wouldn't", "I don't think we should"]


@pytest.mark.parametrize("refusal", REFUSALS)
@pytest.mark.parametrize("verb", VERBS)
def test_a_negation_is_neither_lost_nor_gained(refusal, verb):
    for fact, reported in (("doesn't read", "did not read"), ("reads", "read")):
        reason = f"because the importer {fact} old drafts"
        ending = f" {VERBS[verb]} the archive. The importer {reported} old drafts."
        assert entry_for(f"{refusal} {verb} the archive, {reason}") in (f"Rejected{ending}", f"Argued against{ending}")
        assert entry_for(f"{verb} the archive, {reason}") == f"Called for{ending}"


def test_a_plain_repo_keeps_names_but_not_never_mention_words():
    text = "use Postgres instead of Redis, since we need transactions"
    assert entry_for(text, anonymized=False).startswith("Chose Postgres over Redis.")
    assert "Redis" not in entry_for(text, anonymized=False, never_mention=["redis"])


@pytest.mark.parametrize(
    ("text", "decision", "reason"),
    [
        ("ok. don't cache the token, because it expires", "don't cache the token", "it expires"),
        ("Zorp the flurb gently because blarg wibbles", "Zorp the flurb gently", "blarg wibbles"),
        (
            "Please look at the zorp. Frob blarg isn't wibbled yet. Can we skip the flurb zorply?",
            "Can we skip the flurb zorply?",
            "Frob blarg isn't wibbled yet.",
        ),
        ("blarg wibbles zorply, so let's zorp the flurb", "let's zorp the flurb", "blarg wibbles zorply"),
    ],
)
def test_spans_mark_the_decision_and_the_reason_even_when_unworded(text, decision, reason):
    spans = mark_spans(make_turn(text))
    assert (text[slice(*spans.decision)], text[slice(*spans.reason)]) == (decision, reason)


@pytest.mark.parametrize(
    "unit", ["the test of the cache and ", "cache test build log run, ", "a.", "`", "x" * 99 + "/", "Use a cache. "]
)
def test_a_megabyte_turn_takes_bounded_time(unit):
    turn = make_turn((unit * 15 + "\n") * (1_000_000 // (len(unit) * 15)))
    started = time.process_time()
    write_entry(turn, context_for(turn))
    mark_spans(turn)
    assert time.process_time() - started < 5


MARKS = {"if", "when", "not", ".", "?", "(", ")", "`", '"', "which", "'s", "\n"}
WORDS = sorted({word for text in WORDED for word in text.split()} | MARKS)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_spans_inside_it_and_no_leak(text):
    turn = make_turn(text)
    context = context_for(turn)
    if wording := write_entry(turn, context):
        assert not find_leak(wording.summary, context)
        assert not find_leak(wording.why_it_was_good, context)
    spans = mark_spans(turn)
    assert all(0 <= start < end <= len(text) for start, end in filter(None, (spans.decision, spans.reason)))
