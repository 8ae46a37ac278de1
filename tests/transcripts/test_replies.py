"""The agent's reply to a turn, as the readers find it."""

import pytest

from tests.transcripts.records import SAMPLES, agent, claude, read, user, write


def ran(command, second, name="Bash"):
    call = {"type": "tool_use", "id": f"c{second}", "name": name, "input": {"command": command}}
    return claude("assistant", second, message={"role": "assistant", "content": [call]})


def replies(tmp_path, *records):
    return [(turn.text, turn.reply) for turn in read(write(tmp_path / "s.jsonl", *records))[0]]


def test_the_reply_is_the_first_prose_after_the_turn(tmp_path):
    records = [user("Use tabs.", 1), ran("ls", 2), agent("Right, tabs.", 3), agent("Done.", 4), user("Thanks.", 5)]
    assert replies(tmp_path, *records) == [("Use tabs.", "Right, tabs."), ("Thanks.", "")]


def test_a_turn_does_not_take_the_reply_to_the_next_one(tmp_path):
    records = [user("Use tabs.", 1), ran("ls", 2), user("And sort it.", 3), agent("Sorted.", 4)]
    assert replies(tmp_path, *records) == [("Use tabs.", ""), ("And sort it.", "Sorted.")]


@pytest.mark.parametrize("prompt", ["/commit", "<task-notification>done</task-notification>"])
def test_what_the_agent_says_to_a_command_or_a_program_is_no_reply(tmp_path, prompt):
    assert replies(tmp_path, user("Use tabs.", 1), user(prompt, 2), agent("Committed.", 3)) == [("Use tabs.", "")]


def test_a_prompt_that_was_cut_off_and_sent_again_has_the_reply_to_its_replay(tmp_path):
    records = [user("Use tabs.", 1, parentUuid="p"), user("Use tabs.", 2, parentUuid="p"), agent("Tabs it is.", 3)]
    assert replies(tmp_path, *records) == [("Use tabs.", "Tabs it is.")]


@pytest.mark.parametrize(
    "call", [ran("cd app && goodcall queue --json", 2), ran("", 2, "mcp__goodcall__search_calls")], ids=["shell", "mcp"]
)
def test_what_the_agent_got_from_goodcall_is_neither_a_reply_nor_a_move(tmp_path, call):
    records = [user("review judgment", 1), call, agent("In March you said: drop Initech.", 3), user("Keep it.", 4)]
    turns, _ = read(write(tmp_path / "s.jsonl", *records))
    assert [(turn.reply, turn.agent.words, turn.agent.actions) for turn in turns] == [("", "", ())] * 2


def test_a_long_reply_is_cut_between_words(tmp_path):
    [(_, reply)] = replies(tmp_path, user("Go.", 1), agent("word " * 238 + "ghp_" + "a1B2" * 9, 2))
    assert reply == "word " * 238 + "[…]"


def test_every_host_gives_replies():
    turns, _ = read(SAMPLES)
    assert {turn.host for turn in turns if turn.reply} == {turn.host for turn in turns}


def test_a_model_job_leaves_no_trace_however_long_the_agent_works_on_it(tmp_path):
    work = [ran("cat > answer.json <<E\n" + "x " * 200 + "goodcall-job-0a1b2c3d\nE", 3)]
    work += [record for n in range(4, 30, 2) for record in (ran("ls", n), agent("Initech is a name.", n + 1))]
    records = [user("word them", 1), agent("On it.", 2), *work, user("Answer goodcall-job-0a1b2c3d.", 40)]
    turns, _ = read(write(tmp_path / "s.jsonl", *records, agent("Initech.", 41), user("Next.", 42), agent("Yes.", 43)))

    assert [(turn.text, turn.reply) for turn in turns] == [("word them", "On it."), ("Next.", "Yes.")]
    assert "Initech" not in str(turns)
