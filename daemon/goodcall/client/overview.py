"""A bare `goodcall`: what is new, and what to do next."""

from goodcall.console.output import say
from goodcall.errors import EXIT_OK, GoodcallError
from goodcall.locations import locate
from goodcall.protocol.calls import call
from goodcall.protocol.connection import DaemonDownError
from goodcall.protocol.method import Params
from goodcall.protocol.review import REVIEW_NEWS, News
from goodcall.protocol.status import STATUS, Status, StatusParams
from goodcall.store.consent import has_consent
from goodcall.terminal import counted, one_line

_Steps = dict[str, str]
"""Commands, each with what it is for."""


def show_overview() -> int:
    lines, steps = _news_and_steps()
    steps["--help"] = "every command"
    width = max(map(len, steps))
    say("\n".join([*lines, "", *(f"  goodcall {command:{width}}   {purpose}" for command, purpose in steps.items())]))
    return EXIT_OK


def _news_and_steps() -> tuple[list[str], _Steps]:
    try:
        if not has_consent(locate()):
            purpose = "goodcall keeps the good calls that you make while you work with coding agents."
            return [purpose], {"setup": "start here; nothing is read until you agree"}
        status, news = call(STATUS, StatusParams(fresh_look=False)), call(REVIEW_NEWS, Params())
    except DaemonDownError:
        steps = {"start": "catch up, and go on capturing", "log": "what you have kept"}
        return ["goodcall is not running, so nothing new is being captured."], steps
    except GoodcallError as error:
        return [f"Something is wrong: {error}"], {"doctor": "find the cause"}
    return _lines(status, news), _steps(status, news)


def _lines(status: Status, news: News) -> list[str]:
    since = f" since your review of {news.last_finished[:10]}" if news.last_finished else ""
    if news.new:
        counts = {"call": news.new - news.candidates, "candidate": news.candidates}
        found = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
        lines = [f"{found} to review{since}." + " The best:" * (news.new > len(news.best))]
        lines += [f"  {item.ts[:10]}  {one_line(item.title, 100)}" for item in news.best]
    else:
        lines = [f"Nothing new{since}." if since else "Nothing has been found yet. Keep working as usual."]
    if news.waiting > news.new:
        lines.append(f"{counted(news.waiting - news.new, 'older item still waits', 'older items still wait')}.")
    if status["backlog"]["unread_files"] or status["backlog"]["unscreened_turns"]:
        lines.append("Your transcripts are still being read, so more may come.")
    if status["paused_since"]:
        lines.append(f"Capturing has been paused since {status['paused_since'][:10]}.")
    return lines + [f"Problem: {problem['message']}" for problem in status["problems"]]


def _steps(status: Status, news: News) -> _Steps:
    kept = status["counts"]["captures"] or status["counts"]["entries"] or 0
    steps = [
        ("doctor", "find the cause", status["problems"]),
        ("resume", "capture again", status["paused_since"]),
        ("review --new", "keep the best of these", news.new and news.last_finished),
        (
            "review --all",
            "all that waits, best first",
            news.waiting > news.new or (news.new and not news.last_finished),
        ),
        ("log", f"your {counted(kept, 'entry', 'entries')}", kept),
        ("mark", "capture a turn that was missed", not news.waiting and status["counts"]["turns"]),
        ("status", "what is being watched", not news.waiting),
    ]
    return {command: purpose for command, purpose, applies in steps if applies}
