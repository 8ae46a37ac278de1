import time

import pytest

from goodcall.privacy.leaks import find_leak, mentions
from goodcall.turn import AgentMove
from tests.wording.turns import context_for, make_turn

TURN = make_turn(
    "ask Willow why the `lantern` job runs in go, we use thimble for billing "
    "and the Gateway drops late events on retry",
    agent=AgentMove("I will wrap the whole handler in a retry loop.", ("Edit src/orchard/pay.py",)),
    cwd="/home/falcon/work/harvest/src",
    branch="fix-tests",
)
ANONYMIZED = context_for(TURN, repo="bluebird-labs/harvest", never_mention=["Night Owl"])
PLAIN = context_for(TURN, anonymized=False, repo="bluebird-labs/harvest", never_mention=["Night Owl"])


@pytest.mark.parametrize(
    "text",
    [
        "Rejected retrying a call that is not idempotent",
        "Kept the webhook handler out of the public APIs, and moved the check to CI",
        "Asked to fix tests before more work went into the source tree",
        "A read/write lock wouldn't have helped: the behaviour was nondeterministic",
        "The bank's settlements arrive on Mondays, e.g. after 3 days or 50% of 2GB at 4MB/s",
        "Chose to stay with the next node in the list, as the mortgage was already paid",
        "The REST handler made N+1 queries, so a POST took O(n) disk I/O",
        "A schemaless change was unreviewable, and the result not runnable",
        "It can't be re-run, and won't be user-facing",
    ],
)
def test_generic_prose_passes(text):
    assert find_leak(text, ANONYMIZED) is None


@pytest.mark.parametrize("context", [ANONYMIZED, PLAIN], ids=["anonymized", "plain"])
@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("It drops, late events ON retry? the gateway drops late events on time", "quotation"),
        ("Would wrap the whole handler in a loop", "quotation"),
        ("Moved it to src/auth", "path"),
        ("Edited (config.toml)", "path"),
        ("Read ~/notes", "path"),
        (r"Read C:\notes", "path"),
        ("See https://example.com/a", "url"),
        ("Pinged build.example.org", "url"),
        ("The key ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1C2", "secret"),
        ("The key was [REDACTED-TOKEN]", "redaction"),
        ("Cleared \x1b[2J the screen", "control"),
        ("The str\u200bipe call", "control"),
        ("The night-owls' plan", "never_mention"),
        ("The NightОwl plan", "never_mention"),
    ],
)
def test_no_entry_holds_a_quotation_address_secret_or_banned_word(text, kind, context):
    assert find_leak(text, context).kind == kind


@pytest.mark.parametrize(
    "text",
    [
        "Stripe was slow", "the stripe's call", "a redis-backed queue", "two dockers", "the Ѕtrіpe call",
        "the ｓｔｒｉｐｅ call", "the git hub page",
        "Harvests were late", "the HARVEST job", "the bluebird team", "asked falcon", "asked willow",
        "the lantern job", "the orchard module", "the thimble bill", "the gateway", "written in go", "alice agreed",
        "zorblax was slow", "moved to london", "the Billing job", "the retry_count", "the retryCount", "ran retry()",
        "the --force flag", "ticket ABC-123", "commit 9f3c2ab",
    ],
)  # fmt: skip
def test_only_a_plain_entry_may_hold_names_and_identifiers(text):
    assert find_leak(text, ANONYMIZED).kind in ("name", "identifier", "unknown_word")
    assert find_leak(text, PLAIN) is None


def test_a_descriptive_word_is_no_name_for_being_part_of_an_identifier():
    agent = AgentMove("Added `CondensationError` and `orchard.ancestry.v1`, as Serenity asks.")
    context = context_for(make_turn("why both?", agent=agent))
    assert find_leak("Questioned keeping the ancestry after condensation", context) is None
    assert find_leak("the orchard format", context).kind == "name"
    assert find_leak("the serenity format", context).kind == "name"


@pytest.mark.parametrize(
    "text",
    [
        "Planned a hard cutover, with a permalink and a smaller packfile", "The steps were unfollowable and overclever",
        "Mapped Ctrl-C to a clean exit in the VCS hook", "The OpenAPI spec and the gRPC client agree on UTF-8",
        "Kept the read-only/read-write split", "Added a hookpoint for the summarizer",
    ],
)  # fmt: skip
def test_words_of_the_trade_and_the_writers_own_coinages_pass(text):
    assert find_leak(text, ANONYMIZED) is None


def test_a_coinage_that_the_conversation_uses_may_be_a_brand():
    assert find_leak("Dropped the hookpoint", context_for(make_turn("hookpoints is too dear"))).kind == "unknown_word"


def test_a_heading_a_label_or_a_branch_makes_no_name_of_a_descriptive_word():
    agent = AgentMove("See Chapter 2, on Reforestation. The reforestation is next.")
    context = context_for(make_turn("I prefer Option B", agent=agent, branch="fix-irrigation-thimble"))
    assert find_leak("Chose the option that put irrigation before reforestation", context) is None
    assert find_leak("the thimble fix", context).kind == "name"


@pytest.mark.parametrize("context", [ANONYMIZED, PLAIN], ids=["anonymized", "plain"])
@pytest.mark.parametrize(
    "text",
    [
        "Rejected the pin 4821", "Rejected 4821 for the door", "The PIN was 2000", "Call 415 555 0142",
        "Call (415) 555-0142", "Call +44 20 7946 0958", "Call 06 12 34 56 78", "Call 555-0142", "It was 078-05-1120",
        "Paid into 12345678", "It opens with four eight two one", "It was ４８２１", "Dropped the password sunshine",
        "Did not hardcode Tr0ub4dor9x",
    ],
)  # fmt: skip
def test_no_entry_holds_a_pin_a_phone_number_or_a_password(text, context):
    assert find_leak(text, context).kind in ("number", "secret")


@pytest.mark.parametrize(
    "text",
    [
        "Capped it at 5000, or 4096 on port 5432", "Deleted 1372 lines and 12,345 rows in 2025", "Took 250-300 ms",
        "Retried on 502/503/504, for 99.99% of calls", "Held it until 2026-03-01", "Used ISO 8601 dates",
    ],
)  # fmt: skip
def test_quantities_and_dates_pass(text):
    assert find_leak(text, ANONYMIZED) is None


@pytest.mark.parametrize(
    "text",
    [
        "Kept the source/target mapping apart", "Split the frontend/backend work",
        "The totals were wrong in March", "Noted that February has 28 days", "February was too short",
        "The rates changed in May, and again on 3 June", "It had been broken since April.", "Held the August release",
        "It ran from April to June", "It was due in mid-June or at the end of August", "The data began in june",
        "Asked for it by September", "The handler did not react to the signal",
        "It didn't react when the queue filled", "It failed to react in time",
        "The cache should also react to deletes", "Wanted it to react to errors", "The workers react to each event",
    ],
)  # fmt: skip
def test_word_pairs_months_and_the_verb_react_pass(text):
    assert find_leak(text, ANONYMIZED) is None
    dated = make_turn("in March the React page broke, as it had on June 3. May we wait until August? February is short")
    assert find_leak(text, context_for(dated)) is None


@pytest.mark.parametrize(
    "text",
    [
        "Moved it to source/auth", "Moved it to ./source/target", "Edited source/target.py", "Read source/target/",
        "Read source/target/notes", "Asked June for a review", "It was approved by April", "Waited until May agreed",
        "It was in June's branch", "The mail went from April to the team", "Moved off the October service",
        "Chose to use October for the site", "Kept October CMS", "Deployed October first",
        "It broke in March Madness", "the march_total",
        "Moved the page to react", "Moved from react to plain pages", "Chose plain pages, not react", "the react page",
        "Asked whether we can React to it", "Upgrades react to the latest version", "Switched it to react to save time",
        "Asked why does react render twice", "Moved it to react when the page grew", "It was not react at all",
    ],
)  # fmt: skip
def test_their_look_alikes_are_still_refused(text):
    assert find_leak(text, ANONYMIZED)


@pytest.mark.parametrize(
    ("turn", "options"),
    [
        ("ask June before merging", {}),
        ("the fault is in `june`, or in lib/june", {}),
        ("it broke in June", {"repo": "acme/june"}),
        ("it broke in June", {"never_mention": ["June"]}),
    ],
)
def test_a_month_that_is_a_name_here_is_refused_even_as_a_date(turn, options):
    assert find_leak("Put some trust in June", context_for(make_turn(turn), **options))


def test_the_message_names_the_word_and_the_repr_does_not():
    leak = find_leak("asked zorblax", ANONYMIZED)
    assert "zorblax" in leak.message
    assert "zorblax" not in repr(leak)
    assert "lantern" not in repr(ANONYMIZED)


def test_mentions_finds_whole_words_in_any_form():
    assert mentions("the acmeClient's call", ["Acme"]) == "Acme"
    assert mentions("our C# code", ["C#"]) == "C#"
    assert mentions("これは秘密計画です", ["秘密計画"]) == "秘密計画"
    assert mentions("a start, partly in c", ["art", "C#", " "]) is None


@pytest.mark.parametrize("unit", ["a", "a.", "a/", "A", "1.", "the cache ", "é", "in June ", "May to ", "not react "])
@pytest.mark.stress
def test_a_megabyte_is_checked_in_bounded_time(unit):
    text = unit * (1_000_000 // len(unit))
    started = time.process_time()
    assert find_leak(text + " zorblax", context_for(make_turn(text), never_mention=["acme"]))
    assert time.process_time() - started < 8
