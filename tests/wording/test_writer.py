import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodcall.moments.spans import mark_spans
from goodcall.moments.writer import write_entry
from goodcall.privacy.leaks import find_leak
from goodcall.turn import AgentMove
from tests.wording.turns import context_for, make_turn


def entry_for(text, *, anonymized=True, never_mention=(), **fields):
    turn = make_turn(text, **fields)
    context = context_for(turn, anonymized=anonymized, never_mention=never_mention)
    wording = write_entry(turn, context)
    return wording and f"{wording.summary}. {wording.why_it_was_good}."


WORDED = {
    "use a lock instead of a flag, since it ends the race we saw":
        "Chose a lock over a flag. It ended the race the project had seen.",
    "don't hard delete closed accounts, because auditors ask for them":
        "Rejected hard-deleting closed accounts. Auditors asked for them.",
    "don't merge the logs, because support needs to know which host failed":
        "Rejected merging the logs. Support needed to know which host failed.",
    "don't wrap the cells in Cache.memo, because they change on each tick":
        "Rejected wrapping the cells in a particular code element. They changed on each tick.",
    "don't re-run the import, because it doubles the rows": "Rejected re-running the import. It doubled the rows.",
    "use a heap instead of a sorted list for the pending timer events, since inserts dominate":
        "For the pending timer events, chose a heap over a sorted list. Inserts dominated.",
    "don't retry there, the Stripe call isn't idempotent so we'd charge twice":
        "Rejected retrying because the payment provider call was not idempotent. "
        "The payment provider call was not idempotent, so the project would have charged twice.",
    "won't that skip the last page when the count is an exact multiple of 50?":
        "Raised the case where the count was an exact multiple of 50. "
        "The concern was that the change would skip the last page.",
    "use pnpm instead of npm, since the lockfile is already in that format":
        "Chose one package manager over another. The lockfile was already in that format.",
    "Use integers rather than floats for prices, because they never round.":
        "Chose integers over floats for prices. They never rounded.",
    "Use FixedMoney instead of floats, since rounding errors add up":
        "Chose an alternative to floats. Rounding errors added up.",
    "Don't put the API key in the frontend bundle, anyone can read it":
        "Asked that the API key not be put in the frontend bundle. Anyone could read it.",
    "don't call fetchUser inside the loop, because that makes one query per row":
        "Rejected calling a particular function inside the loop. That made one query per row.",
    "Do not drop the legacy_id column since two reports join on it.":
        "Rejected dropping a particular column. Two reports joined on it.",
    "don't cache the token unless it is signed, because anyone can forge it":
        "Rejected caching the token unless it was signed. Anyone could forge it.",
    "don't just log the error, because the caller needs to know":
        "Rejected just logging the error. The caller needed to know.",
    "don't polish the page, because we'll replace it next month":
        "Rejected polishing the page. The project would replace it the following month.",
    "Stop adding fallbacks, because they hide the real failure.":
        "Rejected adding fallbacks. They hid the real failure.",
    "leave the migration out, nobody has data in the old format yet":
        "Called for leaving the migration out. Nobody had data in the old format.",
    "don't share the client between threads because it isn't thread-safe":
        "Rejected sharing the client between threads. It was not thread-safe.",
    "use AVIF instead of JPEG since they're much smaller":
        "Chose a particular option over JPEG. They were much smaller.",
    "don't raise the minimum Python version, because some users are on old laptops":
        "Rejected raising the minimum scripting language version. Some users were on old laptops.",
    "don't run kubectl drain, because the node is shared":
        "Rejected running a particular command. The node was shared.",
    "use the proxy instead of the tunnel, since corporate proxies re-sign traffic":
        "Chose the proxy over the tunnel. Corporate proxies re-sign traffic.",
    "don't split the module, because it's gotten huge":
        "Rejected splitting the module. It had gotten huge.",
    "don't restart all the Redis nodes, because the cluster stalls":
        "Rejected restarting all the in-memory store nodes. The cluster stalled.",
    "use argon2 instead of bcrypt for new passwords since bcrypt truncates input":
        "Chose one option over another for new passwords. The latter truncated input.",
    "don't upgrade to React 19 yet, because we still support old browsers":
        "Rejected upgrading to a particular UI framework for the time being. The project still supported old browsers.",
    "don't use `git add -A` in the script, because it picks up stray files":
        "Rejected using a particular option in the script. It picked up stray files.",
    "don't spawn a thread per request, because we'll run out of memory under load":
        "Rejected spawning a thread per request. Under load, the project would run out of memory.",
    "don't render the list, because it has over ten thousand rows and the page locks up":
        "Rejected rendering the list. It had over ten thousand rows.",
    "don't lazy load the logo, because it takes an extra request and blocks painting":
        "Rejected lazy-loading the logo. It took an extra request and blocked painting.",
    "don't sort or filter on the client because the list is paginated":
        "Rejected sorting or filtering on the client. The list was paginated.",
    "don't hide the fee, because EU law requires the full amount":
        "Rejected hiding the fee. A particular law required the full amount.",
    "don't subclass the parser, because nobody else here knows it":
        "Rejected subclassing the parser. Nobody else knew it.",
    "don't pin the page, because keeping it cached is wasteful":
        "Rejected pinning the page. Keeping it cached was wasteful.",
    "don't retry in there, because the call isn't idempotent":
        "Rejected retrying because the call was not idempotent. The call was not idempotent.",
    "don't cache the totals, because the prices change every 5 minutes":
        "Rejected caching the totals. The prices changed every 5 minutes.",
    "use POST instead of GET, since the request changes state":
        "Chose POST over GET. The request changes state.",
}  # fmt: skip


@pytest.mark.parametrize(("text", "entry"), WORDED.items())
def test_a_plainly_reasoned_turn_is_reported_faithfully(text, entry):
    assert entry_for(text) == entry


@pytest.mark.parametrize(
    "text",
    [
        "use either a queue or a lock instead of polling, I haven't decided which",
        "don't remove the rows created since the migration ran",
        "don't really care about the name, because it's internal",
        "don't use floats, because the chip has no FPU",
        "use pathlib instead of os.path, since it's easier to read",
        "use retries over HTTP instead of a queue, since the broker is gone",
        "don't cache the token, because it must not outlive the session",
        "don't rebuild the image, because Docker builds take ages",
        "use Redis sorted sets instead of a query, since they update quickly",
        "never seen this error, because the build usually passes",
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
        "don't be afraid to split the module, because it is huge",
        "don't mock the clock, because it's caused flaky tests",
        "don't copy the library, since we'd miss the frobco's security patches",
        "don't worry about the test, it is flaky",
        "don't squash the commits and add a note, because the release needs both",
        "don't mock the clock, run unit tests",
        "don't rename the table, as we agreed",
        "don't do that, because the cache is shared",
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
        "don't add an approval step, because there are only three of us",
        "don't send the logs, because a Zigbee packet holds very little",
        "don't trust the clock, because it drifts in eclipse",
        "don't smooth the bathymetry near the coast, because the channel vanishes",
        "Use FDI numbering instead of letters, since the clinics expect it",
        "Dave says, don't trim the names, because they may end in a space",
        "Sure, don't save the game, because players love starting again",
        "don't move the column, because the ERP export reads it",
        "don't drop the tags, because git describe needs them",
        "don't show the grades, because parents phone in about the drafts",
        "don't not check the input, because it comes from users",
        "don't blur the cards, because scrolling stutters on older iPads",
        "don't pull PB7 low at boot, because it selects the loader",
        "use a wiki instead of a book, since nobody writes asciiDoc",
        "don't give Zapmatic admin rights, because it only reads",
    ],
)
def test_a_turn_that_could_be_misreported_stays_unworded(text):
    assert entry_for(text) is None


def test_pasted_and_echoed_words_are_not_the_users():
    text = "Don't cache the token, because it expires after five minutes."
    assert entry_for(text)
    assert entry_for(text, pastes=((0, len(text)),)) is None
    assert entry_for(text, agent=AgentMove(f"One note. {text}")) is None


VERBS = {"cache": "caching", "log": "logging", "delete": "deleting", "rename": "renaming", "validate": "validating"}
REFUSALS = ["don't", "do not", "never", "let's not", "we shouldn't"]


@pytest.mark.parametrize("refusal", REFUSALS)
@pytest.mark.parametrize("verb", VERBS)
def test_a_negation_is_neither_lost_nor_gained(refusal, verb):
    for fact, reported in (("doesn't read", "did not read"), ("reads", "read")):
        reason = f"because the importer {fact} old drafts"
        ending = f" {VERBS[verb]} the archive. The importer {reported} old drafts."
        assert entry_for(f"{refusal} {verb} the archive, {reason}") == f"Rejected{ending}"


def test_a_plain_repo_keeps_names_but_not_never_mention_words():
    text = "use Postgres instead of Redis, since we need transactions"
    assert entry_for(text, anonymized=False).startswith("Chose Postgres over Redis.")
    assert entry_for("don't deploy to us-east-1, because the users are far away", anonymized=False) == (
        "Rejected deploying to us-east-1. The users were far away."
    )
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
@pytest.mark.stress
def test_a_megabyte_turn_takes_bounded_time(unit):
    turn = make_turn((unit * 15 + "\n") * (1_000_000 // (len(unit) * 15)))
    started = time.process_time()
    write_entry(turn, context_for(turn))
    mark_spans(turn)
    assert time.process_time() - started < 5


MARKS = {"if", "when", "not", ".", "?", "(", ")", "`", '"', "which", "'s", "\n"}
WORDS = sorted({word for text in WORDED for word in text.split()} | MARKS)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text(max_size=60))
def test_any_text_gives_spans_inside_it_and_no_leak(text):
    turn = make_turn(text)
    context = context_for(turn)
    if wording := write_entry(turn, context):
        assert not find_leak(wording.summary, context)
        assert not find_leak(wording.why_it_was_good, context)
    spans = mark_spans(turn)
    assert all(0 <= start < end <= len(text) for start, end in filter(None, (spans.decision, spans.reason)))
