from contextlib import closing, nullcontext

import pytest

from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.server.recovery import open_workspace
from goodcall.style.audit import Audit
from goodcall.style.knowledge import find_knowledge
from goodcall.style.mining import meaning
from goodcall.style.scope import ScopeRequest, find_scope
from tests.style.histories import DOCS, audit, said


@pytest.mark.parametrize("cancel", [False, True])
def test_one_child_serves_a_whole_audit_and_is_gone_afterwards(running, real_encoder, monkeypatch, cancel):
    said(running, DOCS)
    audit(running, "--disposition", "promote")  # so that there is a memory to compare, and a rule to follow up
    running.stop()
    children = {}

    class Watched(meaning.Child):
        def call(self, request):
            answer = super().call(request)
            children[self.pid] = self
            return answer

    monkeypatch.setattr(meaning, "Child", Watched)
    monkeypatch.setenv("HOME", str(running.path))
    space = open_workspace(locate(), LiveConfig(locate()))
    knowledge = find_knowledge(space.config.current(), space.locations)
    again = Audit(space, knowledge, find_scope(space, knowledge, ScopeRequest(None, again=True), {}))
    with closing(space.db), pytest.raises(meaning.MiningCancelledError) if cancel else nullcontext():
        report = again.run(model=None, progress=lambda step: None, cancelled=lambda: cancel and bool(children)).report
        assert report.passed[0].confirms and report.follow_up
    assert [child.pid for child in children.values()] == [None]
