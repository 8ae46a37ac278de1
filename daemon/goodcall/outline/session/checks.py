"""The last test run of a session, and what is known of its result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from goodcall.transcripts.activity import Activity, ToolCall
from goodcall.transcripts.shell import commands

_RUNS_TESTS = re.compile(
    r"(?:(?:uv|poetry|pipenv|bundle|pnpm|mise) (?:run|exec|x) (?:-- )?|(?:\S*/)?python[\d.]* -m |test )?(?:\S*/)?"
    r"(?:(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats)(?: |$)"
    r"|(?:go|cargo|npm|pnpm|yarn|bun|deno|make|just|mise|mvn|gradlew?|dotnet|swift|mix|flutter|playwright|rake)"
    r"(?: run| --filter \S+| -[CF] \S+)? (?:test|nextest)\b)"
)
_COUNT = r"(?im)(?<![\w.])(\d{{1,7}}) (?:tests? )?{0}(?:ed|ing)?\b|^ {{0,8}}{0}ed: (\d{{1,7}})$"
_FILE_TOTALS = re.compile(r"Test (?:Files|Suites).*")
_FAILURE = re.compile(
    r"^(?:--- )?FAIL|^\(fail\)|^not ok |test result: FAILED|\[build failed\]|^error(?:\[|: could)", re.M
)
_SUCCESS = re.compile(r"^(?:ok\s|PASS$|OK$)|test result: ok", re.MULTILINE)
_REDIRECTION = re.compile(r"\d?>")


@dataclass(frozen=True)
class LastRun:
    at: int
    command: str
    passed: bool | None
    counts: str


def last_test_run(items: Sequence[Activity]) -> LastRun | None:
    for at, item in reversed(list(enumerate(items))):
        ran = list(commands(item)) if isinstance(item, ToolCall) else []
        lines = [" ".join(word for word in words if not _REDIRECTION.match(word)) for words in ran]
        if isinstance(item, ToolCall) and (tests := [line for line in lines if _RUNS_TESTS.match(line[:300])]):
            return LastRun(at, tests[-1], *_result(item, decides_status=lines[-1] == tests[-1], alone=len(ran) == 1))
    return None


def _result(call: ToolCall, *, decides_status: bool, alone: bool) -> tuple[bool | None, str]:
    """The output comes first, since after `| tail` the exit status is not the tests'."""
    output = _FILE_TOTALS.sub("", call.output)
    passed, failed = ([int(a or b) for a, b in re.findall(_COUNT.format(word), output)] for word in ("pass", "fail"))
    # Several totals in one output could be parts of one run or the same run told twice.
    is_one_total = len(passed) <= 1 and len(failed) <= 1
    counts = [f"{numbers[0]} {word}" for numbers, word in ((passed, "passed"), (failed, "failed")) if numbers]
    told = ", ".join(counts) if is_one_total else ""
    if any(failed) or _FAILURE.search(call.output) or (alone and call.ok is False):
        return False, told
    if call.ok is not False and (any(passed) or failed or (call.ok and _SUCCESS.search(call.output))):
        return True, told
    is_trusted = decides_status and call.name != "exec" and not call.input.get("run_in_background")
    return True if is_trusted and call.ok else None, told
