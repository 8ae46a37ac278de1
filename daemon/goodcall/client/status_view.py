"""`goodcall status`. People put it in prompts and status bars, so it loads no argument parser."""

from __future__ import annotations

from goodcall import __version__
from goodcall.console.output import print_json, say
from goodcall.errors import EXIT_OK
from goodcall.paths import shorten
from goodcall.protocol import connection
from goodcall.terminal import counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from goodcall.protocol.status import ModelStatus, Status, StatusParams, WatchedRoot

_SHOWN_DAMAGE = 5
_DETECTORS = {
    "encoder": "built in, with the sentence encoder",
    "lexical": "built in, on words alone: the sentence encoder is missing or off (`goodcall setup` fetches it)",
}


def show_status(*, as_json: bool) -> int:
    params: StatusParams = {} if as_json else {"fresh_look": False}
    status = connection.quick_call("status", params, timeout=60)
    if status["version"] != __version__ and connection.on_other_version(status["version"]):
        status = connection.quick_call("status", params, timeout=60)
    if as_json:
        print_json(status)
        return EXIT_OK
    if status["version"] != __version__:
        say(f"goodcall is running (pid {status['pid']})")  # its reply may lack what this version shows
        return EXIT_OK
    say(_headline(status))
    for label, lines in _rows(status):
        for number, line in enumerate(lines):
            say(f"  {'' if number else label:10}{line}")
    return EXIT_OK


def _headline(status: Status) -> str:
    if status["paused_since"]:
        state = f"paused since {status['paused_since'][:16].replace('T', ' ')} UTC (`goodcall resume` ends that)"
    elif status["caught_up"]:
        state = "up to date"
    else:
        backlog = status["backlog"]
        left = [
            f"{counted(count, noun)} to {verb}"
            for count, noun, verb in (
                (backlog["unread_files"], "transcript", "read"),
                (backlog["unscreened_turns"], "turn", "look at"),
                (backlog["unwritten_captures"], "capture", "write"),
            )
            if count
        ]
        state = f"{_duration(status['lag_seconds'])} behind: {', '.join(left) or 'transcripts to read again'}"
    return f"goodcall is running (pid {status['pid']}), {state}"


def _rows(status: Status) -> list[tuple[str, list[str]]]:
    counts, queue = status["counts"], status["queue"]
    indexed = [f"{counted(counts['turns'], 'turn')} of yours in {counted(counts['sessions'], 'session')}"]
    if not status["searchable"]:
        indexed.append("not all can be searched by meaning yet")
    if counts["unsupported_language"]:
        indexed.append(f"{counts['unsupported_language']:,} in a language that the built-in detector cannot judge")
    if failures := counts.get("detector_failures"):
        indexed.append(f"{failures:,} that the detector fails on (`goodcall mark` captures a turn by hand)")
    waiting = f"{queue['live']:,} live, {queue['swept']:,} swept, {counted(queue['candidate'], 'candidate')}"
    to_review = [f"{waiting} (`goodcall review`)" if any(queue.values()) else "nothing"]
    if status["history_held_back"]:
        to_review.append(f"{status['history_held_back']:,} more from your history follow as you decide")
    nothing_watched = "nothing yet" if status["waiting_hosts"] else "no agent has written transcripts here yet"
    return [
        ("Watching", [_root(root) for root in status["roots"]] or [nothing_watched]),
        ("Not read", _not_read(status)),
        ("Indexed", indexed),
        ("Captured", [_captured(status)]),
        ("To review", to_review),
        ("Detector", [_detector(status["detector"])]),
        ("Model", _model(status["model"])),
        ("Damaged", _damage(status)),
        ("Problem", [problem["message"] for problem in status["problems"]]),
        ("Note", status["warnings"]),
    ]


def _root(root: WatchedRoot) -> str:
    unwatched = f", by scanning only: {root['unwatched']}" if root["unwatched"] else ""
    return f"{shorten(root['path'])} ({root['host']}){unwatched}"


def _not_read(status: Status) -> list[str]:
    lines = [
        f"{item['host']}: its files keep growing and yield no turns, so their format may have changed."
        f" See: goodcall turns {shorten(item['file'])}"
        for item in status["hosts_without_turns"]
    ]
    if hosts := status["waiting_hosts"]:
        lines.append(
            f"{', '.join(hosts)}: found, waiting for your agreement (`goodcall hosts allow {' '.join(hosts)}`)"
        )
    return lines


def _captured(status: Status) -> str:
    counts, last = status["counts"], status["last_capture"]
    if counts["captures"] is None:
        return "unknown: the stores cannot be read"
    if not counts["captures"] and not counts["entries"]:
        return "nothing yet"
    when = f"; the last {_duration(last['seconds_ago'])} ago" if last else ""
    return f"{counted(counts['captures'], 'moment')}, {counts['entries']:,} worded in {shorten(status['store'])}{when}"


def _detector(mode: str) -> str:
    if mode == "lexical":
        from goodcall.models.encoder_files import NO_RUNTIME, runtime_installed

        if not runtime_installed():
            return f"built in, on words alone: {NO_RUNTIME}"
    return _DETECTORS[mode]


def _model(model: ModelStatus) -> list[str]:
    if model["backend"] == "none":
        return ["none: one would find and word more (`goodcall model use`)"]
    lines = [model["description"]]
    if budget := model["budget"]:
        lines.append(
            f"today {budget['calls']:,} of {counted(budget['daily_calls'], 'call')}, "
            f"{budget['tokens']:,} of {budget['daily_tokens']:,} tokens"
        )
    if (note := model.get("budget_note")) and note != model["stuck"]:
        lines.append(note)
    if model["hosts_not_sent"]:
        lines.append(f"gets no turns from {', '.join(model['hosts_not_sent'])} (`goodcall model hosts`)")
    if model["waiting"]:
        retry = model.get("retry_in_seconds")
        lines.append(
            f"{counted(model['waiting'], 'turn')} waiting" + (f"; next try in {_duration(retry)}" if retry else "")
        )
    if model["stuck"]:
        lines.append(f"{'held up' if model['waiting'] else 'the last call failed'}: {model['stuck']}")
    return lines


def _damage(status: Status) -> list[str]:
    first_in_file = {item["file"]: item for item in reversed(status["damage"])}
    lines = [
        f"{shorten(item['file'])}{':' + str(item['line']) if item['line'] else ''}: {item['reason']}"
        for item in list(first_in_file.values())[:_SHOWN_DAMAGE]
    ]
    more = status["damaged_files"] - len(lines)
    return [*lines, f"and {counted(more, 'more file')} (`goodcall status --json`)"] if more else lines


def _duration(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return counted(int(seconds // size), unit)
    return counted(round(seconds), "second")
