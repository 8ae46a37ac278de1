import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodcall.style.findings import Dropped, Rule
from goodcall.style.receipts.gate import Candidate, Citation, Gate
from goodcall.style.receipts.sentences import CUT
from tests.style.mining.said import quotes, said, sessions

RULE = "Squash migrations before a release."
ASKED = "squash the migrations before we release"
AGAIN = "please squash those migrations first"
BRIEF = (
    "You are helping with the billing service, which talks to the ledger and to two banks. Read the design notes and "
    f"the open tickets, and then {ASKED}. Report back with a list of what changed, and what is still open."
)


def judge(turns, words=None, rule=RULE, known=()):
    words = words or [item.turn.text for item in turns]
    citations = [Citation(item.turn.id, cited) for item, cited in zip(turns, words, strict=True)]
    return Gate(turns, known).judge(Candidate("key", rule, "done", "model", citations))


def refusal(*args, **options):
    verdict = judge(*args, **options)
    assert isinstance(verdict, Dropped)
    return verdict.code


def quote_of(text, words):
    return quotes(judge(sessions(text, AGAIN), [words, AGAIN]))[0]


def test_two_sessions_pass_with_the_records_own_date_and_place():
    first, second = sessions(ASKED, AGAIN)
    rule = judge([second, first])
    assert [(it.date, it.quote, it.file, it.line, it.project) for it in rule.receipts] == [
        ("2026-03-01", ASKED, first.turn.file, first.turn.line, "acme/shop"),
        ("2026-03-02", AGAIN, second.turn.file, second.turn.line, "acme/shop"),
    ]


def test_confidence_follows_the_spread_of_sessions():
    assert judge(sessions(*[ASKED] * 3)).confidence == "medium"
    assert judge(sessions(*[ASKED] * 4)).confidence == "high"


def test_five_quotes_from_one_session_are_refused():
    verdict = judge([said(7, f"{ASKED} number {n}") for n in range(5)])
    assert (verdict.code, verdict.reason) == ("single_session", "single-session (only session 00000007)")


@pytest.mark.parametrize("same", [{"replay_key": "replayed"}, {"ts": "2026-03-01T09:00:00.000Z"}])
def test_a_turn_replayed_in_a_fork_is_refused(same):
    assert refusal([said(1, ASKED, **same), said(2, ASKED, **same)]) == "repeated_text"


def test_a_turn_copied_with_its_id_is_refused():
    assert refusal([said(1, ASKED, id="same"), said(2, ASKED, id="same")]) == "single_session"


@pytest.mark.parametrize("more", ["", " Today it is refunds. " + " ".join(f"step{n}" for n in range(90))])
def test_a_long_prompt_pasted_twice_is_refused(more):
    assert refusal(sessions(BRIEF, BRIEF + more), [ASKED, ASKED]) == "repeated_text"


@pytest.mark.parametrize(
    "invented",
    ["squash all migrations first", "`squash` those migrations", "请先合并迁移文件再发布", "", AGAIN.upper()],
)
def test_words_that_were_not_typed_are_refused(invented):
    assert refusal(sessions(ASKED, AGAIN), [ASKED, invented]) == "no_verbatim_quote"


def test_words_from_another_turn_are_refused():
    assert refusal(sessions(ASKED, "thanks, looks good"), [ASKED, ASKED]) == "no_verbatim_quote"


def test_words_in_a_paste_are_refused():
    pasted = said(2, f"the bot says:\n{AGAIN}", pastes=((14, 14 + len(AGAIN)),))
    assert refusal([said(1, ASKED), pasted], [ASKED, AGAIN]) == "no_verbatim_quote"


def test_a_turn_with_no_date_is_refused():
    assert refusal([said(1, ASKED), said(2, AGAIN, ts="")]) == "no_verbatim_quote"


def test_a_scrap_is_refused():
    assert refusal(sessions(ASKED, "squash")) == "no_verbatim_quote"


@pytest.mark.parametrize("negation", ["never ", "Don’t ever ", "you should not ", "never\n"])
def test_a_quote_with_its_negation_cut_off_is_refused(negation):
    verdict = judge(sessions(ASKED, negation + ASKED), [ASKED, ASKED])
    assert verdict.reason.endswith("no verbatim quote (a negation was cut off)")


@pytest.mark.parametrize("command", [{"via": "command_args", "text": AGAIN}, {"text": f"/release {AGAIN}"}])
def test_a_slash_commands_arguments_are_refused(command):
    verdict = judge([said(1, ASKED), said(2, **command)], [ASKED, AGAIN])
    assert (verdict.code, "slash command" in verdict.reason) == ("source_rejected", True)


@pytest.mark.parametrize(
    "known",
    [
        "# Rules\n\n- **Squash** the migrations before we release.\n",
        "Some habits: we\nsquash the migrations\nbefore we release anything at all.",
        "<li>Squash the <b>migrations</b> before we release</li>",
    ],
)
def test_text_from_an_instruction_file_is_refused(known):
    assert refusal(sessions(ASKED, AGAIN), known=[known]) == "source_rejected"


@pytest.mark.parametrize(
    "shape",
    [
        "✓ Passed the receipts gate (1)\n1. {}",
        '- [1a2b3c4d 2026-02-01] "{}"',
        "## How to work with me\n- {}",
        "- **{}** (3 sessions · medium confidence · NEW)",
        "Contents of /code/shop/CLAUDE.md:\n{}",
        "---\nname: squash\ntype: feedback\n---\n{}",
    ],
)
def test_our_own_shapes_are_refused_with_no_file_at_hand(shape):
    assert refusal(sessions(ASKED, shape.format(AGAIN)), [ASKED, AGAIN]) == "source_rejected"


def test_a_paste_of_a_backlog_quote_is_refused_but_its_original_is_not():
    original = "squash the migrations before we release, they pile up so fast"
    backlog = f'### 2026-03-09 — Squash\n{RULE}\n- [00000001 2026-03-01] "{original}"\n'
    assert refusal(sessions(original, original), known=[backlog]) == "source_rejected"
    assert quotes(judge(sessions(original, AGAIN), known=[backlog])) == [original, AGAIN]


def test_an_entangled_secret_is_refused_and_the_count_taken_again():
    entangled = "squash the migrations with key [REDACTED-API-KEY]x9Qf2"
    assert refusal(sessions(ASKED, entangled)) == "unredactable"
    assert quotes(judge(sessions(ASKED, entangled, AGAIN))) == [ASKED, AGAIN]


def test_a_wording_that_holds_part_of_a_secret_is_refused_and_not_shown():
    verdict = judge(sessions(ASKED, AGAIN), rule="Squash migrations with [REDACTED-API-KEY]x9Qf2.")
    assert (verdict.code, "x9Qf2" in verdict.rule) == ("unredactable", False)


def test_the_reason_given_is_the_one_that_cost_a_session():
    assert refusal([said(1, ASKED), said(1, "squash")]) == "single_session"


def test_a_clean_redaction_stays_in_its_quote():
    text = "squash the migrations and mail [REDACTED-EMAIL] when done"
    assert quote_of(text, "squash the migrations") == text


@pytest.mark.parametrize(
    "rule", ["Always squash migrations.", "Squash migrations with `dbtool`.", "Squash migrations after 30 days."]
)
def test_a_rule_that_claims_more_than_its_quotes_is_refused(rule):
    assert refusal(sessions(ASKED, AGAIN), rule=rule) == "overclaim"


def test_a_rule_that_reverses_its_quotes_is_refused():
    assert refusal(sessions("never squash migrations", "don't squash the migrations")) == "overclaim"


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        (f"Looks good. If the branch is yours, {ASKED}. Thanks!", f"If the branch is yours, {ASKED}."),
        (f"{ASKED}. Unless it is a hotfix.", f"{ASKED}. Unless it is a hotfix."),
        (f"Do not:\n- rename tables\n- {ASKED}\n", f"Do not: {CUT} {ASKED}"),
        (f"Do not:\n- rename tables\n\nNow {ASKED}", f"Now {ASKED}"),
    ],
)
def test_a_quote_grows_to_hold_what_qualifies_it(text, quote):
    assert quote_of(text, ASKED) == quote


def test_a_long_sentence_is_cut_but_keeps_its_conditions():
    filler = ", ".join(f"look at table number {n}" for n in range(8))
    text = f"{filler}, {ASKED}, {filler}, but only if staging is green"
    assert quote_of(text, ASKED) == f"{ASKED} {CUT} but only if staging is green"


@given(st.lists(st.sampled_from(["squash", "it all", "never", "if", ",", ".", "\n", "- ", ":", "and", "é", "x" * 30])))
def test_every_piece_of_a_quote_is_verbatim(pieces):
    text = " ".join([*pieces, ASKED, *pieces])
    verdict = judge(sessions(text, AGAIN), [ASKED, AGAIN])
    for piece in quotes(verdict)[0].split(CUT) if isinstance(verdict, Rule) else ():
        assert piece.strip() in " ".join(text.split())


@pytest.mark.parametrize("unit", [".", " ", "a", "never\n", "- \n", "1. ", ", and ", "[a 2", "<a ", "\n"])
@pytest.mark.stress
def test_a_megabyte_of_anything_is_quick(unit):
    text = unit * ((1 << 20) // len(unit))
    started = time.process_time()
    assert isinstance(judge(sessions(f"{ASKED}! {text}", AGAIN), [ASKED, AGAIN], known=[text]), Rule)
    assert time.process_time() - started < 10


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("Leave deployment to the GitHub Action.", "let github actions do the deploy"),
        ("Leave deployment to GitHub Actions.", "the github action deploys, not you"),
        ("Address what CodeRabbit finds.", "address code rabbit's comments"),
        ("Follow the repo's Dockerfiles.", "follow the dockerfile that we have"),
        ("Keep the Registry in step.", "keep both registries in step"),
    ],
)
def test_a_name_in_another_form_is_no_overclaim(rule, words):
    assert judge(sessions(words, f"again, {words}"), rule=rule).rule == rule


@pytest.mark.parametrize("rule", ["Leave deployment to GitLab Actions.", "Deploy within 12 minutes."])
def test_another_name_or_number_is_an_overclaim(rule):
    assert refusal(sessions("let github actions deploy", "deploy in 1 2 minutes"), rule=rule) == "overclaim"
