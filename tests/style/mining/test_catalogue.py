import pytest

from goodcall.style.findings import LAYERS
from goodcall.style.mining.catalogue import Catalogue
from goodcall.style.mining.matching import find_matches
from goodcall.style.mining.remarks import remarks_of
from goodcall.style.receipts.claims import overclaim
from tests.style.mining.said import said

CATALOGUE = Catalogue()
PRACTICES = CATALOGUE.practices


def supported_by(text):
    matches = find_matches(remarks_of(said(1, text).turn), CATALOGUE, None, lambda: False)
    return {match.practice.key for match in matches if match.supports}


def test_every_layer_has_practices_with_distinct_wordings():
    assert {practice.layer for practice in PRACTICES.values()} == set(LAYERS)
    assert len({practice.rule for practice in PRACTICES.values()}) == len(PRACTICES) >= 150


@pytest.mark.parametrize("practice", PRACTICES.values(), ids=PRACTICES)
def test_a_practice_is_well_formed_and_its_cues_know_its_examples(practice):
    assert (practice.dont or "").startswith("Don't ") == (practice.layer == "rejection")
    assert {practice.within, practice.opposite} <= {*PRACTICES, None}
    assert not (practice.within and PRACTICES[practice.within].within)
    assert [text for text in practice.says if overclaim(practice.rule, [text])] == []
    assert any(practice.key in supported_by(text) for text in practice.says)
    assert [text for text in (*practice.unlike, *practice.against) if practice.key in supported_by(text)] == []
