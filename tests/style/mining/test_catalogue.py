from typing import get_args

import pytest

from goodcall.protocol.audit_report import LAYER_NAMES, Layer
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.receipts.claims import overclaim

PRACTICES = Catalogue().practices


def test_every_layer_has_practices_with_distinct_wordings():
    assert {practice.layer for practice in PRACTICES.values()} == set(get_args(Layer)) == set(LAYER_NAMES)
    assert len({practice.rule for practice in PRACTICES.values()}) == len(PRACTICES)


@pytest.mark.parametrize("practice", PRACTICES.values(), ids=PRACTICES)
def test_a_practice_is_well_formed_and_claims_no_more_than_its_examples(practice):
    assert (practice.dont or "").startswith("Don't ") == (practice.layer == "rejection")
    assert [text for text in practice.says if overclaim(practice.rule, [text])] == []
