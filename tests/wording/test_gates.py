import pytest

from goodcall.moments.gates import gate_wording, locate_evidence
from goodcall.moments.judgment import Wording
from tests.wording.turns import context_for, make_turn

TURN = make_turn("don't retry there,\n  the Stripe call isn’t idempotent so we'd charge twice")
SUMMARY, REASON = "Rejected retrying a call that is not idempotent", "A retry could have charged twice"


def test_good_wording_passes_whole():
    wording = Wording(SUMMARY, REASON, "Said that the payment call cannot be repeated safely", "Had added a retry loop")
    gated = gate_wording(wording, context_for(TURN))
    assert (gated.wording, gated.refusals) == (wording, {})


def test_a_leaking_optional_field_is_dropped():
    gated = gate_wording(Wording(SUMMARY, REASON, agent_context="Wrapped the stripe client"), context_for(TURN))
    assert gated.wording == Wording(SUMMARY, REASON)
    assert gated.refusals["agent_context"].kind == "name"


@pytest.mark.parametrize(
    ("summary", "reason", "field", "kind"),
    [
        ("Corrected the agent's approach", REASON, "summary", "filler"),
        (SUMMARY, "Prevented a worse outcome.", "why_it_was_good", "filler"),
        (SUMMARY, " ", "why_it_was_good", "empty"),
        ("A long retry " * 30, REASON, "summary", "too_long"),
        (SUMMARY, "The call is not idempotent so we'd charge", "why_it_was_good", "quotation"),
    ],
)
def test_no_entry_stands_without_its_summary_and_reason(summary, reason, field, kind):
    gated = gate_wording(Wording(summary, reason), context_for(TURN))
    assert gated.wording is None
    assert {name: leak.kind for name, leak in gated.refusals.items()} == {field: kind}


def test_evidence_is_found_despite_spacing_and_quote_style():
    span = locate_evidence("retry there, the Stripe call isn't", TURN)
    assert TURN.text[slice(*span)] == "retry there,\n  the Stripe call isn’t"


@pytest.mark.parametrize("evidence", ["the call is never safe to repeat", "retry", "so we'd", ""])
def test_invented_or_trivial_evidence_is_refused(evidence):
    assert locate_evidence(evidence, TURN) is None


def test_evidence_inside_or_across_a_paste_is_refused():
    turn = make_turn("look at this: the lock is never released, so fix the cleanup", pastes=((14, 41),))
    assert locate_evidence("the lock is never released", turn) is None
    assert locate_evidence("released, so fix the cleanup", turn) is None
    assert locate_evidence("so fix the cleanup", turn) == (42, 60)
