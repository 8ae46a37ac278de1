"""One function for each measure. Each returns its figures by name."""

import json
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from benchmarks.database import OpenCodeDatabase
from benchmarks.rig import GOODCALL, Rig, cpu_seconds, mebibytes, scratch_rig
from benchmarks.transcripts import write_full_size, write_short

Figures = dict[str, float | str | None]

_JSON_LOOP = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open("rb") as file:
        for line in file:
            try:
                json.loads(line)
            except ValueError:
                pass
"""
_SEES_OPENS = sys.platform == "linux"
_SEARCHED_TURNS = 100_000
_SETTLE_SECONDS = 60
_IDLE_SECONDS = 120


@dataclass(frozen=True)
class Scale:
    megabytes: float
    folder: Path | None  # real transcripts for `turns`, in place of invented ones
    homes: Path | None  # a folder of real home folders, for `first_index`
    baseline: Sequence[str]  # another goodcall command, for `first_index`
    share: float = 1  # of each size, count and wait that `megabytes` does not set

    def of(self, number: int) -> int:
        return max(round(number * self.share), 2)


def turns(rig: Rig, scale: Scale) -> Figures:
    """`goodcall turns` against a plain json.loads loop: whole processes, in turn, the best of five each."""
    folder = scale.folder or rig.home
    human_share = None if scale.folder else 100 * write_full_size(rig.home, scale.megabytes)
    commands = ((GOODCALL, "turns", "--json", str(folder)), (sys.executable, "-c", _JSON_LOOP, str(folder)))
    ours, loop = map(min, zip(*([rig.run(*command) for command in commands] for _ in range(scale.of(5))), strict=True))
    megabytes = sum(path.stat().st_size for path in folder.rglob("*.jsonl")) / 1e6
    return {"MB": megabytes, "human %": human_share, "turns s": ours, "loop s": loop, "times faster": loop / ours}


def indexing(rig: Rig, scale: Scale) -> Figures:
    """First indexing of the input and of ten times as much, with live captures meanwhile; then a restart."""
    with scratch_rig() as small:
        figures = {f"1x {name}": value for name, value in _index(small, scale.megabytes).items()}
    figures |= {f"10x {name}": value for name, value in _index(rig, scale.megabytes * 10).items()}
    with rig.transcripts_opened() as opened, rig.daemon():
        rig.catch_up()
    return figures | {"transcripts opened by a restart": len(opened) if _SEES_OPENS else None}


def first_index(rig: Rig, scale: Scale) -> Figures:
    """From the daemon's start until `caught_up`, in turn with the baseline if there is one: the best of two each."""
    commands = {"ours": rig.command} | ({"baseline": scale.baseline} if scale.baseline else {})
    rounds = [{name: _first_index(command, scale) for name, command in commands.items()} for _ in range(2)]
    best = {name: min((each[name] for each in rounds), key=lambda run: run["s"]) for name in commands}
    figures: Figures = {f"{name} {figure}": value for name, run in best.items() for figure, value in run.items()}
    if scale.baseline:
        figures["times faster"] = best["baseline"]["s"] / best["ours"]["s"]
        figures["times less CPU"] = best["baseline"]["CPU s"] / best["ours"]["CPU s"]
    return figures


def latency(rig: Rig, scale: Scale) -> Figures:
    """From a transcript line to its synced entry: cold (no detector process), five times, and warm, 100 times."""
    cold = []
    for _ in range(scale.of(5)):
        with rig.daemon():
            cold.append(rig.capture_seconds())
    with rig.daemon():
        rig.capture_seconds()
        warm = _captures(rig, scale.of(100))
        detector = rig.status()["detector"]
    return {"detector": detector, "slowest cold ms": 1000 * max(cold), "warm p95 ms": 1000 * _p95(warm)}


def idle(rig: Rig, scale: Scale) -> Figures:
    """With 5,000 transcripts, for two minutes, from a minute after the last turn. Then the quick commands."""
    write_short(rig.home, sessions=scale.of(5000), turns=1)
    with rig.daemon() as daemon:
        rig.catch_up()
        while not rig.status()["searchable"]:  # it is not idle until the search vectors are made
            time.sleep(1)
        rig.capture_seconds()
        time.sleep(scale.of(_SETTLE_SECONDS))
        cpu, memory = cpu_seconds(daemon), mebibytes(daemon)
        with rig.transcripts_opened() as opened:
            time.sleep(idle_seconds := scale.of(_IDLE_SECONDS))
        return {
            "% of a core": 100 * (cpu_seconds(daemon) - cpu) / idle_seconds,
            "MiB with children": max(memory, mebibytes(daemon)),
            "transcripts opened": len(opened) if _SEES_OPENS else None,
        } | _quick_commands(rig, scale)


def database(rig: Rig, scale: Scale) -> Figures:
    """An OpenCode database of eight times the input: idle cost beside a daemon without it, and 30 new turns."""
    with closing(OpenCodeDatabase(rig.home)) as db, scratch_rig() as bare:
        db.fill(scale.megabytes * 8)
        with rig.daemon() as daemon:
            peak = 0.0
            while (status := rig.status())["backlog"]["unread_files"]:
                peak = max(peak, mebibytes(daemon, children=False))
                time.sleep(0.5)
            figures: Figures = {
                "MB": db.file.stat().st_size / 1e6,
                "sessions": len(db.sessions),
                "turns": status["counts"]["turns"],
                "first read s": time.perf_counter() - rig.started,
                "daemon peak MiB": peak,
            }
            rig.catch_up()
            rig.capture_seconds()  # starts the detector, whose cold start `latency` measures
            waits = [_indexed_seconds(rig, db, session) for session in db.sessions[:: len(db.sessions) // 30 + 1]]
            figures |= {"new turn, median ms": 1000 * statistics.median(waits), "slowest ms": 1000 * max(waits)}
            with bare.daemon() as other:
                time.sleep(scale.of(2 * _SETTLE_SECONDS))
                before = cpu_seconds(daemon), cpu_seconds(other)
                with rig.transcripts_opened(db.file.parent) as opened:
                    time.sleep(idle_seconds := scale.of(_IDLE_SECONDS))
                return figures | {
                    "idle % of a core": 100 * (cpu_seconds(daemon) - before[0]) / idle_seconds,
                    "idle % of a core, without it": 100 * (cpu_seconds(other) - before[1]) / idle_seconds,
                    "files opened while idle": len(opened) if _SEES_OPENS else None,
                }


def commands(rig: Rig, scale: Scale) -> Figures:
    """`status`, `queue` and the hook, as multiples of `python -c pass`, with 50 transcripts."""
    write_short(rig.home, sessions=scale.of(50), turns=5)
    with rig.daemon():
        rig.catch_up()
        return _quick_commands(rig, scale)


def append(rig: Rig, scale: Scale) -> Figures:
    """The median time of a whole capture, with empty stores and with 100,000 entries in each."""
    with scratch_rig() as empty, empty.daemon(), rig.daemon():
        entry = {"v": 1, "rev": 1, "date": "2026-03-01", "category": "other", "summary": "Some words. " * 20}
        lines = "".join(json.dumps(entry | {"id": f"{number:020x}"}) + "\n" for number in range(scale.of(100_000)))
        for store in (rig.store, rig.sidecar):
            store.write_text(lines)
        pairs = [(*_captures(empty, 1), *_captures(rig, 1)) for _ in range(scale.of(61))][1:]
    small, large = map(statistics.median, zip(*pairs, strict=True))
    return {"empty ms": 1000 * small, "100,000 entries ms": 1000 * large}


def audit(rig: Rig, scale: Scale) -> Figures:
    """A built-in style audit of 500 indexed sessions of ten turns each."""
    write_short(rig.home, sessions=scale.of(500), turns=10)
    with rig.daemon():
        rig.catch_up()
        return {"s": rig.run(GOODCALL, "audit", "style", "all", "--all-projects", "--disposition", "cancel", "--json")}


def search(rig: Rig, scale: Scale) -> Figures:
    """`goodcall search` as a whole process, among 100,000 turns: the median of seven. Then the memory left behind."""
    from benchmarks.search_index import COMMONEST, fill_index  # it needs onnxruntime, as no other measure does

    with rig.daemon():
        rig.catch_up()
    fill_index(rig.home / ".agents-local/goodcall/state.db", scale.of(_SEARCHED_TURNS))
    searches = {
        "a question": ["why did we stop retrying the payment after a cache error"],
        "the commonest words": COMMONEST,
        "with filters": [*COMMONEST[4:], "--repo", "project1", "--since", "200d"],
    }
    with rig.daemon() as daemon:
        status = rig.catch_up()
        figures: Figures = {"turns": status["counts"]["turns"], "detector": status["detector"]}
        figures |= {"MiB before": mebibytes(daemon), "cold s": rig.run(GOODCALL, "search", "payment")}
        for name, words in searches.items():
            cpu = cpu_seconds(daemon)
            figures[f"warm, {name}, s"] = statistics.median(rig.run(GOODCALL, "search", *words) for _ in range(7))
            figures[f"warm, {name}, CPU s"] = (cpu_seconds(daemon) - cpu) / 7
        figures["MiB with children, warm"] = mebibytes(daemon)
        time.sleep(scale.of(_SETTLE_SECONDS))
        return figures | {"MiB with children, a minute later": mebibytes(daemon)}


MEASURES: dict[str, Callable[[Rig, Scale], Figures]] = {
    measure.__name__: measure
    for measure in (turns, indexing, first_index, latency, idle, database, commands, append, audit, search)
}


def _index(rig: Rig, megabytes: float) -> Figures:
    write_full_size(rig.home, megabytes)
    with rig.daemon() as daemon:
        start, read_seconds, peak, live = time.perf_counter(), 0.0, 0.0, []
        rig.capture_seconds()  # starts the detector
        for status in rig.catching_up():
            if not (read_seconds or status["backlog"]["unread_files"]):
                read_seconds = time.perf_counter() - start
            peak = max(peak, mebibytes(daemon, children=False))
            if not status["caught_up"]:
                live.append(rig.capture_seconds())
                time.sleep(0.3)  # or the work on these captures would itself keep the daemon from catching up
        return {
            "turns": status["counts"]["turns"],
            "read s": read_seconds,
            "read and screened s": time.perf_counter() - start,
            "daemon peak MiB": peak,
            "live p95 ms": 1000 * _p95(live) if len(live) > 1 else None,
        }


def _first_index(command: Sequence[str], scale: Scale) -> dict[str, float]:
    with scratch_rig(command) as rig:
        if scale.homes:
            for home in sorted(filter(Path.is_dir, scale.homes.iterdir())):
                for file in filter(Path.is_file, home.rglob("*")):
                    copy = rig.home / file.relative_to(home)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)
        else:
            write_full_size(rig.home, scale.megabytes)
        rig.env["GOODCALL_INDEX__RETENTION_DAYS"] = "36500"  # so that old transcripts count
        with rig.daemon() as daemon:
            peak = with_children = 0.0
            for _ in rig.catching_up():
                peak, with_children = (
                    max(peak, mebibytes(daemon, children=False)),
                    max(with_children, mebibytes(daemon)),
                )
            seconds, status = time.perf_counter() - rig.started, rig.status()
            if status["detector"] != "encoder":
                raise SystemExit(f"{command[0]} ran without the encoder, so its time says little")
            return {
                "turns": status["counts"]["turns"],
                "s": seconds,
                "CPU s": cpu_seconds(daemon),
                "daemon peak MiB": peak,
                "peak MiB with children": with_children,
            }


def _indexed_seconds(rig: Rig, db: OpenCodeDatabase, session: str) -> float:
    """From a turn's commit until `status` counts it. Only the watcher tells the daemon of it."""
    time.sleep(0.5)
    before = rig.status(fresh_look=False)["counts"]["turns"]
    db.say(session, "Now run the tests again, please.")
    start = time.perf_counter()
    while rig.status(fresh_look=False)["counts"]["turns"] == before:
        if time.perf_counter() - start > 90:
            raise SystemExit("a turn in the database was never indexed")
        time.sleep(0.01)
    return time.perf_counter() - start


def _quick_commands(rig: Rig, scale: Scale) -> Figures:
    event = json.dumps({"session_id": "none", "hook_event_name": "Stop"}).encode()
    timed = {
        "python": (sys.executable, "-c", "pass"),
        "status": (GOODCALL, "status"),
        "status --json": (GOODCALL, "status", "--json"),
        "queue": (GOODCALL, "queue"),
        "hook": (sys.executable, "-P", "-m", "goodcall", "hook", "claude"),
    }
    rounds = [[rig.run(*command, input=event) for command in timed.values()] for _ in range(scale.of(40))]
    python, *others = map(statistics.median, zip(*rounds, strict=True))
    multiples = {
        f"{name}, times python": seconds / python for name, seconds in zip(list(timed)[1:], others, strict=True)
    }
    return {"python -c pass ms": 1000 * python, **multiples}


def _captures(rig: Rig, count: int) -> list[float]:
    seconds = []
    for _ in range(count):
        time.sleep(0.05)
        seconds.append(rig.capture_seconds())
    return seconds


def _p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]
