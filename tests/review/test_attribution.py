"""Which commits are taken to have come of a call."""

import pytest

from goodcall.moments.attribution import Attribution
from goodcall.transcripts.events import PullRequest, ToolCall
from goodcall.turn import Turn


def said(text):
    return Turn(id="", host="", session="", file="", line=0, ts="", text=text, cwd="/w/shop")


def edit(path="/w/shop/pay.py"):
    return ToolCall(id="", name="Edit", kind="edit", input={}, paths=(path,), ok=True)


def ran(command, output="", ok=True):
    return ToolCall(id="", name="Bash", kind="shell", input={}, command=command, output=output, ok=ok)


def commit(subject="Tidy up", before="", flags="", branch="main", hash="1234567"):
    return ran(f'{before}git commit {flags} -m "{subject}"', f"[{branch} {hash}] {subject}")


CALL = said("don't retry the charge, the gateway isn't idempotent")


def came_of(items):
    commits, requests = Attribution(items).of(items.index(CALL))
    return [it.subject for it in commits] + [it.url for it in requests]


@pytest.mark.parametrize(
    "items",
    [
        [CALL, edit(), commit()],
        [CALL, edit(), said("yes, go ahead"), edit(), said("commit and push"), commit()],
        [CALL, edit(), said("and log it when the gateway refuses the charge"), edit(), commit()],
        [CALL, edit(), said("commit, then look at the flaky login test"), commit(), edit("/w/a.py"), commit("Login")],
        [CALL, edit(), commit(), edit("/w/shop/README.md"), commit("Describe the installer")],
        [CALL, edit(), commit(), said("yes"), edit("/w/shop/b.py"), commit("Retry the charge report")],
        [CALL, edit(), commit("wip"), said("what about the logo?"), commit(flags="--amend")],
        [CALL, edit(), commit(), commit("Other", flags="--amend", branch="other")],
        [commit("wip"), CALL, edit(), commit(flags="--amend")],
        [CALL, edit(), commit("Seed", before="cd /tmp/try && "), commit()],
    ],
)
def test_the_commit_that_holds_the_calls_work_is_its_outcome(items):
    assert came_of(items) == ["Tidy up"]


@pytest.mark.parametrize(
    "items",
    [
        [CALL, edit(), said("now add a dark theme"), edit("/w/shop/theme.css"), commit()],
        [CALL, said("ok, next one"), edit(), commit()],
        [CALL, edit(), said(""), commit()],
        [edit("/w/shop/theme.css"), CALL, said("commit"), commit()],
        [CALL, edit(), commit(before="git add theme.css && ")],
        [CALL, edit("/home/dev/.claude/plans/a.md"), commit()],
        [CALL, edit(), ran('git commit -m "Tidy up"', "pre-commit hook failed", ok=False)],
        [CALL, edit(), commit(), ran("git reset --hard HEAD~1")],
        [CALL, said("open a PR"), PullRequest("https://example.com/pull/1")],
    ],
)
def test_nothing_is_attached_in_doubt(items):
    assert came_of(items) == []


@pytest.mark.parametrize(
    "items",
    [
        [CALL],
        [CALL, said("yes"), edit()],
        [edit("/w/shop/theme.css"), CALL, edit()],
        [CALL, said("and log it when the gateway refuses the charge"), edit()],
    ],
    ids=["edits out of sight", "after an assent", "mixed with other work", "after more discussion"],
)
def test_where_the_edits_prove_less_the_commit_must_name_the_call(items):
    assert came_of([*items, commit("Stop retrying charges")]) == ["Stop retrying charges"]
    assert came_of([*items, commit("Bump the version")]) == []


def test_a_quiet_amend_leaves_the_subject_and_no_stale_hash():
    [found], _ = Attribution([CALL, edit(), commit(), ran("git commit -q --amend --no-edit")]).of(0)
    assert (found.subject, found.hash) == ("Tidy up", None)
