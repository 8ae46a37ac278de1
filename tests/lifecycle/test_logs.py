import json
import subprocess
import sys

import pytest

from goodcall.admin.service.log_reader import LogReader


def lines(*numbers):
    entries = ({"timestamp": f"2026-03-01T09:30:{n:02}Z", "level": "info", "event": "scanned", "n": n} for n in numbers)
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def append(path, text):
    with path.open("a") as file:
        file.write(text)


@pytest.fixture
def log(new_machine):
    new_machine.state_dir.mkdir(parents=True, exist_ok=True)
    return new_machine.state_dir / "daemon.log"


def test_the_last_entries_reach_back_into_the_rotated_file(new_machine, log):
    log.with_name("daemon.log.1").write_text(lines(1, 2, 3))
    log.write_text(lines(4, 5))
    assert new_machine.run("logs", "-n", "3", "--json") == lines(3, 4, 5)
    assert new_machine.run("logs", "-n", "1") == "2026-03-01T09:30:05Z INFO scanned n=5\n"
    assert new_machine.run("logs", "-n", "0") == ""
    assert "--lines" in new_machine.run("logs", "-n", "-1", status=2)


def test_a_torn_line_is_shown_and_cannot_drive_the_terminal(new_machine, log):
    log.write_bytes(b'{"event": "\x1b[2J\xff\n' + lines(1).encode())
    shown = new_machine.run("logs").splitlines()
    assert "unparsed" in shown[0]
    assert "\x1b" not in shown[0]
    assert shown[1].endswith("n=1")


def test_each_line_comes_once_across_half_writes_and_rotations(tmp_path):
    log = tmp_path / "daemon.log"
    reader = LogReader(log)
    assert reader.last(5) == []
    append(log, lines(1) + lines(2)[:10])
    seen = reader.new()
    append(log, lines(2)[10:] + lines(3))
    log.rename(tmp_path / "daemon.log.1")
    log.touch()
    seen += reader.new() + reader.new()
    append(log, lines(4))
    seen += reader.new() + reader.new()
    assert [entry["n"] for entry in seen] == [1, 2, 3, 4]


def test_follow_prints_entries_as_they_come(new_machine, log):
    log.write_text(lines(1))
    command = [sys.executable, "-P", "-m", "goodcall", "logs", "--follow", "--json"]
    with subprocess.Popen(command, env=new_machine.env, stdout=subprocess.PIPE, text=True) as follower:
        try:
            assert follower.stdout.readline() == lines(1)
            append(log, lines(2))
            assert follower.stdout.readline() == lines(2)
        finally:
            follower.terminate()
