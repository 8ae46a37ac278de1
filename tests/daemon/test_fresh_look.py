"""The look at the disk behind `caught_up` misses nothing, and costs little more than one `stat` a transcript."""

import os
import subprocess
import sys

from goodcall.client.status_view import _headline
from goodcall.server.unread import UnreadFiles
from goodcall.store.files import signature
from goodcall.transcripts.roots import Root


def all_read(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("{}\n")
    return UnreadFiles({str(root / name): signature((root / name).stat()) for name in names})


def test_every_kind_of_change_is_seen_without_an_event(tmp_path):
    root = tmp_path / "root"
    backlog = all_read(root, *(f"a/{name}.jsonl" for name in ("same", "grown", "replaced", "gone")))
    assert backlog.unread([Root("custom", str(root))]) == []

    (root / "a/grown.jsonl").write_text("{}\n{}\n")
    (root / "a/gone.jsonl").rename(root / "a/replaced.jsonl")
    all_read(tmp_path, "root/b/c/new.jsonl", "root/b/subagents/agent-1.jsonl", "root/b/notes.txt", "away/far.jsonl")
    (root / "linked").symlink_to(tmp_path / "away")
    (root / "a/broken.jsonl").symlink_to("nowhere")
    descriptors = len(os.listdir("/dev/fd"))

    changed = {"a/grown.jsonl", "a/replaced.jsonl", "b/c/new.jsonl", "linked/far.jsonl"}
    assert set(backlog.unread([Root("custom", str(root))])) == {str(root / name) for name in changed}
    assert len(os.listdir("/dev/fd")) <= descriptors


def test_each_transcript_is_looked_up_once_by_its_name_alone(tmp_path, monkeypatch):
    names = [f"{number}.jsonl" for number in range(5)]
    backlog, asked, stat = all_read(tmp_path / "project", *names), [], os.stat
    (tmp_path / "project/notes.txt").touch()

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda path, **options: asked.append(path) or stat(path, **options))
        backlog.unread([Root("custom", str(tmp_path))])

    assert sorted(asked) == names


def test_status_asks_before_it_loads_the_json_reader(running):
    code = """
import sys
sys.addaudithook(lambda event, _: event == "socket.connect" and print("json" in sys.modules, file=sys.stderr))
from goodcall.client.main import main
main()
"""
    command = [sys.executable, "-P", "-c", code, "status", "--json"]
    done = subprocess.run(command, env=running.env, capture_output=True, text=True)

    assert (done.stderr, '"caught_up"' in done.stdout) == ("False\n", True)


def test_status_says_what_is_left_when_only_a_second_reading_is():
    backlog = {"unread_files": 0, "unscreened_turns": 0, "unwritten_captures": 0}
    status = {"pid": 7, "paused_since": None, "caught_up": False, "backlog": backlog, "lag_seconds": 6}
    assert _headline(status).endswith("6 seconds behind: transcripts to read again")
