"""A bare `goodcall`: what is new, and what to do next."""

from goodcall.console.output import say
from goodcall.errors import EXIT_OK, GoodcallError
from goodcall.locations import locate
from goodcall.protocol.calls import call
from goodcall.protocol.status import STATUS, Status, StatusParams
from goodcall.store.consent import has_consent
from goodcall.terminal import counted

Steps = dict[str, str]
"""Commands, each with what it is for."""


def show_overview() -> int:
    news, steps = _news_and_steps()
    steps["--help"] = "every command"
    width = max(map(len, steps))
    say("\n".join([*news, "", *(f"  goodcall {command:{width}}   {purpose}" for command, purpose in steps.items())]))
    return EXIT_OK


def _news_and_steps() -> tuple[list[str], Steps]:
    try:
        if not has_consent(locate()):
            return ["goodcall keeps the good calls that you make while working with coding agents."], {
                "setup": "start here; nothing is read until you agree"
            }
        return _running(call(STATUS, StatusParams(fresh_look=False)))
    except GoodcallError as error:
        return [str(error)], {"doctor": "find what is wrong"}


def _running(status: Status) -> tuple[list[str], Steps]:
    return [f"{counted(sum(status['queue'].values()), 'moment')} to review."], {"review": "keep the best"}
