"""A wall clock that steps back or leaps ahead stops nothing and deletes nothing."""

import os
import shutil
import time
from contextlib import closing
from datetime import timedelta

from goodcall import clock
from goodcall.config import LiveConfig
from goodcall.locations import locate
from goodcall.server.recovery import open_workspace
from goodcall.server.upkeep import daily_upkeep
from goodcall.store.backup import write_backup
from goodcall.store.database import Database
from tests.style.histories import DOCS, audit, said
from tests.support import shifted
from tests.support.home import wait_for
from tests.support.sessions import CHORE, GOOD_CALL, Session

DAY = 86400


def test_recurring_jobs_go_on_after_a_step_back(home):
    home.setup()
    Session(home).say("rename the zebrafish module")
    home.start(shifted.command())
    home.caught_up()

    shifted.shift(home, -3600)
    home.shared_config.write_text('skip_repos = ["~/code/shop"]\n')

    wait_for(lambda: not home.call("status")["counts"]["turns"], what="the new rule")


def test_a_pause_or_a_forget_on_a_clock_that_was_ahead_does_not_stop_capture_afterwards(home):
    home.setup()
    home.start(shifted.command())
    home.call("pause")
    shifted.shift(home, 400 * DAY)
    home.call("resume")
    home.call("forget", repo="~/code/shop", confirm=True)
    shifted.shift(home, 0)

    Session(home).say(GOOD_CALL)

    assert home.caught_up()["counts"]["captures"] == 1


def test_a_rebuild_keeps_what_was_stored_before_a_pause_that_a_step_back_has_laid_over_it(home):
    home.setup()
    home.start(shifted.command())
    Session(home).say(GOOD_CALL).say(CHORE)
    home.caught_up()
    shifted.shift(home, -3600)
    home.call("pause")
    shifted.shift(home, 0)
    Session(home).say("Don't feed the zebrafish, because the tank is being cleaned.")
    home.call("resume")
    home.stop()
    with closing(Database(home.state / "state.db")) as database:
        write_backup(database, home.state / "index-backup.db")

    for lost, turns in ((["state.db"], 2), (["state.db", "index-backup.db"], 1)):  # then only the sidecar is left
        for name in lost:
            (home.state / name).unlink()
        home.start()
        assert home.caught_up()["counts"]["turns"] == turns
        assert [item["id"] for item in home.call("queue")] == [capture["id"] for capture in home.captures()] != []
        assert home.files_holding("zebrafish") == []
        home.stop()


def test_retention_follows_a_clock_that_has_leapt_ahead_only_week_by_week(running, monkeypatch):
    for days_ago in (3, 360, 400):
        Session(running, days_ago=days_ago).say(CHORE)
    running.caught_up()
    running.stop()
    monkeypatch.setenv("HOME", str(running.path))
    space, today = open_workspace(locate(), LiveConfig(locate())), clock.now()

    def turns_after_upkeep(days_ahead):
        monkeypatch.setattr(clock, "now", lambda: today + timedelta(days=days_ahead))
        daily_upkeep(space)
        return space.turns.counts()["turns"]

    with closing(space.db):
        assert turns_after_upkeep(4000) == 2  # only what had expired before the leap
        assert turns_after_upkeep(0) == 2
        assert space.db.fact("last_upkeep") == clock.stamp(today)
        assert [turns_after_upkeep(days) for days in (10, 12)] == [2, 1]


def test_the_last_audit_is_the_latest_though_an_earlier_one_was_saved_on_a_clock_that_was_ahead(running):
    said(running, DOCS)
    os.utime(running.state / f"audits/{audit(running)['run']}.json", (time.time() + DAY,) * 2)

    assert audit(running, "all")["run"] == running.call("audit_last")["run"]


def test_an_expired_turn_leaves_every_file(running, monkeypatch):
    said(running, DOCS, days_ago=360)
    assert audit(running, "window", "400", "--disposition", "cancel")["passed"]
    running.stop()
    shutil.rmtree(running.path / ".agents-local/knowledge", ignore_errors=True)  # the cards are the user's
    monkeypatch.setenv("HOME", str(running.path))
    space, today = open_workspace(locate(), LiveConfig(locate())), clock.now()

    with closing(space.db):
        for days in (7, 14, 21):
            monkeypatch.setattr(clock, "now", lambda days=days: today + timedelta(days=days))
            daily_upkeep(space)
        assert running.files_holding(DOCS[0]) == []
