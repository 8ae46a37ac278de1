import os
import signal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goodcall.moments import syntax
from goodcall.moments.syntax import ROOT, parse
from goodcall.moments.syntax.network import WEIGHTS, Network
from goodcall.privacy.vocabulary import is_generic, is_well_known_name

NETWORK = Network.load()


def test_it_finds_who_does_what_and_where_a_negation_belongs():
    words = ["the", "scheduler", "does", "n't", "retry", "failed", "jobs"]
    (arcs,) = parse([words])
    found = {
        word: (arc.label, "" if arc.head == ROOT else words[arc.head]) for word, arc in zip(words, arcs, strict=True)
    }
    assert found["retry"] == ("ROOT", "")
    assert found["scheduler"] == ("nsubj", "retry")
    assert found["n't"] == ("neg", "retry")
    assert found["jobs"] == ("dobj", "retry")


@pytest.mark.parametrize(("text", "tag"), [("cache the token", "VB"), ("the cache is stale", "NN")])
def test_a_word_gets_its_class_from_its_sentence(text, tag):
    words = text.split()
    assert NETWORK.parse(words)[words.index("cache")].tag == tag


@settings(max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(["the", "if", "of", "and", "is", "we", "run", ",", "<name>", "zorp", "字"]),
        min_size=1,
        max_size=40,
    )
)
def test_any_words_give_trees_without_a_ring(words):
    arcs = NETWORK.parse(words)
    for at in range(len(words)):
        for _ in words:
            at = at if at == ROOT else arcs[at].head
        assert at == ROOT


def test_a_killed_parser_is_started_again():
    before = parse([["keep", "it"]])
    os.kill(syntax._child.pid, signal.SIGKILL)
    assert parse([["keep", "it"]]) == before


def test_the_weights_hold_only_generic_words():
    with np.load(WEIGHTS) as stored:
        words = [word for word in stored["vocabulary"].tolist() if word.isalpha()]
    assert len(words) > 5000
    assert [word for word in words if is_well_known_name(word) or not is_generic(word)] == []
