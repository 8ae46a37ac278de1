"""A large input is shared among processes."""

from goodcall.transcripts.parallel import BYTES_PER_WORKER
from goodcall.transcripts.read import read_turns
from tests.support.home import json_lines
from tests.support.sessions import Session


def test_workers_give_the_same_turns_and_damage_in_the_same_order(home):
    sessions = [Session(home).say(f"first words of session {number}") for number in range(4)]
    for number, session in enumerate(sessions):
        session.write(session.record("progress", "x" * (BYTES_PER_WORKER // 2 + 1)))
        session.say(f"last words of session {number}, from dev@shop-mail.de", agent="Done.")
    sessions[2].write(b"{broken\n")
    sessions[3].write(sessions[0].file.read_bytes().partition(b"\n")[0] + b"\n")  # a replay

    done = home.run("turns", "--json", home.path, check=3)

    alone = [(turn.id, turn.file, turn.line) for turn in read_turns([str(home.path)], lambda _: None)]
    assert [(row["id"], row["file"], row["line"]) for row in json_lines(done.stdout)] == alone
    assert len(alone) == 8
    assert done.stdout.count("from [REDACTED-EMAIL]") == 4
    assert done.stderr == f"goodcall: {sessions[2].file}:5: not valid JSON\n"
