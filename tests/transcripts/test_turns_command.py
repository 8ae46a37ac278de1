import json
import subprocess
import sys

import pytest

from tests.transcripts.records import encoded, user, write

PLAIN = encoded(user("один"), user("two", 1))


def turns(home, path):
    done = home.run("turns", "--json", path)
    return done.returncode, [json.loads(line)["text"] for line in done.stdout.splitlines()], done.stderr


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbf" + PLAIN, PLAIN.replace(b"\n", b"\r\n"), PLAIN.replace(b"\n", b"\n\n"), PLAIN[:-1]]
)
def test_files_as_people_save_them_read_the_same(home, tmp_path, data):
    write(tmp_path / ".мои файлы" / "s.jsonl", data)
    assert turns(home, tmp_path) == (0, ["один", "two"], "")


def test_half_an_emoji_is_replaced_and_a_secret_is_redacted(home, tmp_path):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    path = write(tmp_path / "s.jsonl", json.dumps(user(f"cut \ud83d {key}")).encode() + b"\n")
    status, [text], _ = turns(home, path)
    assert (status, text[:15]) == (0, "cut \ufffd [REDACTED")


def test_bad_input_gets_its_own_status_and_names_the_place(home, tmp_path):
    damaged, other = write(tmp_path / "s.jsonl", PLAIN, b"{oops\n"), write(tmp_path / "notes.txt", b"hello\n")
    assert turns(home, damaged) == (3, ["один", "two"], f"goodcall: {damaged}:3: not valid JSON\n")
    assert "not a transcript" in turns(home, other)[2]
    assert "carriage return" in turns(home, write(tmp_path / "cr.jsonl", PLAIN.replace(b"\n", b"\r")))[2]
    assert turns(home, tmp_path / "gone")[0] == 2


def test_a_fresh_process_in_the_c_locale_reads_any_text_and_loads_no_slow_module_for_nothing(tmp_path):
    write(tmp_path / ".мои файлы" / "s.jsonl", PLAIN)
    command = [sys.executable, "-X", "importtime", "-m", "goodcall", "turns", "--json", tmp_path]
    done = subprocess.run(command, env={"HOME": str(tmp_path), "LANG": "C"}, capture_output=True, text=True, check=True)
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == ["один", "two"]
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "msgspec" in loaded
    assert not loaded & {"inspect", "pydantic", "sqlite3", "multiprocessing"}
