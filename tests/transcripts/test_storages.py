"""Following the hosts that rewrite their files, or keep a database."""

import json
import os
import shutil
import sqlite3

import msgspec
import pytest

from goodcall.transcripts.cursor import Cursor
from goodcall.transcripts.tail import read_new
from tests.support.more_sessions import CopilotSession, CursorSession, OpenCodeSession, opencode_database
from tests.support.sample_homes import SAMPLE_HOMES, unpack
from tests.transcripts.records import read, texts, write


class Follower:
    """Reads as the daemon does, with the cursor stored between reads."""

    def __init__(self, path):
        self.path, self.stored, self.turns, self.replies = str(path), None, {}, {}

    def new(self, budget=1 << 20):
        before = len(self.turns)
        while True:
            cursor = self.stored and msgspec.json.decode(self.stored, type=Cursor)
            self.batch = read_new(self.path, cursor, budget=budget)
            self.stored = msgspec.json.encode(self.batch.cursor)
            for turn in self.batch.turns:
                self.turns.setdefault(turn.id, turn)
            for reply in self.batch.replies:
                self.replies.setdefault(self.turns[reply.turn].text, reply.text)
            if not self.batch.more:
                return [turn.text for turn in self.turns.values()][before:]

    @property
    def last(self):
        return list(self.turns.values())[-1]


@pytest.fixture
def db(tmp_path):
    with opencode_database(tmp_path) as connection:
        yield connection


def test_a_database_gives_what_is_only_in_its_log_through_a_rewind_and_a_fork(db):
    session = OpenCodeSession(db).say("First.").say("Rewound.", agent="One.")
    follower = Follower(session.file)
    assert follower.new() == ["First.", "Rewound."]
    assert (follower.new(), follower.batch.turns) == ([], [])

    session.rewind()
    session.say("In its place.")
    assert follower.new() == ["In its place."]
    assert (follower.last.agent.words, follower.last.line, follower.last.provider) == ("One.", 3, "ollama")

    fork = session.fork().say("In the fork.")
    assert (follower.new(), follower.last.session) == (["In the fork."], fork.id)
    assert b"fork" not in follower.stored


def test_parts_that_land_late_or_change_in_place_are_read_without_a_change_to_the_session(db):
    session = OpenCodeSession(db, days_ago=9).say("Old.")
    for _ in range(12):
        OpenCodeSession(db).say("Newer.")
    follower = Follower(session.file)
    message = session.message("user")
    assert len(follower.new(budget=1)) == 13

    session.part(message, "Ask me.")
    assert follower.new() == ["Ask me."]

    streaming = {"type": "text", "text": "Which", "time": {"start": 1}}
    reply = session.message("assistant", time={"created": 1})
    prose, call = session.part(reply, streaming), session.part(reply, {"type": "tool", "tool": "question"})
    assert (follower.new(), follower.replies) == ([], {})

    asked = {"questions": [{"question": "Units?", "options": [{"label": "Cups"}]}]}
    state = {"status": "completed", "input": asked, "metadata": {"answers": [["Cups", "Or else grams."]]}}
    whole = streaming | {"text": "Which units?", "time": {"end": 2}}
    for id, data in ((prose, whole), (call, {"type": "tool", "tool": "question", "state": state})):
        db.execute("UPDATE part SET data = ? WHERE id = ?", (json.dumps(data), id))
    assert (follower.new(), follower.replies) == (["Or else grams."], {"Ask me.": "Which units?"})


def test_a_long_session_is_followed_from_near_its_end_and_still_gives_the_move(db):
    session = OpenCodeSession(db)
    follower = Follower(session.file)
    for number in range(60):
        session.say(f"Turn {number}.", agent=f"Move {number}.")
        assert (follower.new(), follower.last.agent.words) == ([f"Turn {number}."], f"Move {number}.")
    assert [turn.line for turn in follower.turns.values()] == list(range(2, 122, 2))


def test_only_the_named_tables_are_read_and_nothing_is_written(db, monkeypatch):
    session, actions, connect = OpenCodeSession(db).say("Hello there."), set(), sqlite3.connect

    def watched(address, **options):
        assert address.endswith("?mode=ro")
        connection = connect(address, **options)
        connection.set_authorizer(lambda action, table, *_: actions.add((action, table)) or sqlite3.SQLITE_OK)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    assert texts(session.file) == ["Hello there."]
    tables = {table for action, table in actions if action == sqlite3.SQLITE_READ}
    assert tables == {"sqlite_master", "session", "message", "part", "session_message"}


def test_a_damaged_row_is_named_with_its_session_and_the_rest_is_read(db):
    session = OpenCodeSession(db).say("Before.")
    db.execute("UPDATE part SET data = '{' WHERE id = ?", (session.part(session.message("user"), "Lost."),))
    session.say("After.")
    turns, damage = read(session.file)
    assert [turn.text for turn in turns] == ["Before.", "After."]
    assert [(it.line, it.reason) for it in damage] == [(2, f"not valid JSON in session {session.id}")]


def test_a_file_that_is_no_database_is_refused_with_the_cause(tmp_path):
    (damage,) = read(write(tmp_path / "opencode.db", b"plain text, and long enough to have a header" * 9))[1]
    assert damage.reason == "cannot be read: SQLite says: file is not a database"


def test_opencodes_older_files_and_its_exports_give_the_same_turns_as_its_database(tmp_path):
    expected = unpack("opencode", tmp_path)
    database = tmp_path / ".local/share/opencode/opencode.db"
    db, storage = sqlite3.connect(database), database.parent / "storage"
    columns = "id, parent_id, directory, permission, time_created"
    for id, parent, directory, permission, created in db.execute(f"SELECT {columns} FROM session"):
        info = {"id": id, "parentID": parent, "directory": directory, "permission": json.loads(permission or "[]")}
        info["time"] = {"created": created}
        write(storage / f"session/project/{id}.json", json.dumps(info, indent=2).encode())
        messages = []
        for message, data in db.execute(
            "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created", (id,)
        ):
            write(storage / f"message/{id}/{message}.json", data.encode())
            parts = db.execute("SELECT id, data FROM part WHERE message_id = ? ORDER BY id", (message,)).fetchall()
            for part, content in parts:
                write(storage / f"part/{message}/{part}.json", content.encode())
            messages.append({"info": json.loads(data), "parts": [json.loads(content) for _, content in parts]})
        write(database.parent / f"{id}.json", json.dumps({"info": info, "messages": messages}, indent=2).encode())
    db.close()

    assert texts(storage) == texts(*database.parent.glob("*.json")) == texts(tmp_path) == expected


def test_a_command_is_told_by_its_template_and_keeps_its_id_when_that_is_gone(db, tmp_path):
    template = write(tmp_path / ".config/opencode/commands/tidy.md", b"---\na: b\n---\nTidy up $ARGUMENTS, and test.\n")
    write(tmp_path / ".config/opencode/commands/ship.md", b"Run every check.\n!`git status`\nThen push.\n")
    session = OpenCodeSession(db).say("Tidy up the pantry list first, and test.").say("Tidy up later.")
    session.say("Run every check.\nOn branch main\nThen push.")
    turns, _ = read(session.file)
    assert [turn.text for turn in turns] == ["the pantry list first", "Tidy up later."]
    os.remove(template)
    assert read(session.file)[0][0].id == turns[0].id


def test_a_plugins_prompt_is_no_turn_and_a_logged_commands_words_inside_a_sentence_cut_nothing(db, tmp_path):
    write(tmp_path / ".local/state/opencode/prompt-history.jsonl", {"input": "/tidy fix the pantry list"})
    typed = "Before lunch, fix the pantry list and the index."
    session = OpenCodeSession(db).say(typed).say("Do this well:\nfix the pantry list\nThen report.")
    session.say("Go on with the open tasks.\n<!-- OMO_INTERNAL_INITIATOR -->")
    assert texts(session.file) == [typed, "fix the pantry list"]


def test_cursors_expanded_command_is_not_the_users(tmp_path):
    command = "\n\n--- Cursor Command: plan.md ---\nAlways write a plan first.\n--- End Command ---"
    assert texts(CursorSession(tmp_path).say(f"/plan @a.md{command}").say(f"/plan sort the jars{command}").file) == [
        "sort the jars"
    ]


def test_copilots_first_prompt_waits_until_it_is_known_who_wrote_it(tmp_path):
    for system, expected in (("You are running in non-interactive mode.", []), ("You are Copilot.", ["Hello there."])):
        session = CopilotSession(tmp_path).add("user.message", content="Hello there.")
        follower = Follower(session.file)
        assert (follower.new(), follower.batch.holding) == ([], True)
        session.add("system.message", content=system)
        assert (follower.new(), follower.batch.holding) == (expected, False)


def test_copilots_older_file_has_no_system_message_and_ends_its_prompts_with_the_time(tmp_path):
    session = CopilotSession(tmp_path).add(
        "user.message", content="Use tabs.\n<current_datetime>now</current_datetime>"
    )
    os.utime(older := shutil.copy(session.file, session.file.parent.with_suffix(".jsonl")), (1e9, 1e9))
    assert Follower(older).new() == ["Use tabs."]


def test_an_option_that_was_picked_and_autopilots_words_are_not_turns(tmp_path):
    session = CopilotSession(tmp_path).say("Ask me.").add("user.message", content="")
    schema = {"properties": {"a": {"enum": ["Cups"]}, "b": {"items": {"anyOf": [{"const": "Oven"}]}}, "c": {}}}
    answers = {"content": {"a": "Cups", "b": ["Oven", "And the grill."], "c": True}, "requestedSchema": schema}
    session.add("human_response.recorded", actor="human_response", response=answers)
    session.add("human_response.recorded", actor="autopilot", response={"content": {"c": "Work on your own."}})
    for answer in ("Cups", "Spoons, mostly."):
        session.add("human_response.recorded", response={"choices": ["Cups"], "answer": answer})
    assert texts(session.file) == ["Ask me.", "And the grill.", "Spoons, mostly."]


def test_an_older_copilot_has_answers_and_reasons_only_in_results(tmp_path):
    session = CopilotSession(tmp_path).say("Ask me.")
    for tool, outcome in (
        ("ask_user", {"result": {"content": "User responded: Cups"}}),
        ("ask_user", {"result": {"content": "User responded: Spoons, mostly."}}),
        ("view", {"result": {"content": "User responded: a line of some file"}}),
        ("bash", {"error": {"message": "The user rejected this tool call. User feedback: Use make."}}),
    ):
        session.add("tool.execution_start", toolCallId="c", toolName=tool, arguments={"choices": ["Cups"]})
        session.add("tool.execution_complete", toolCallId="c", **outcome)
    assert texts(session.file) == ["Ask me.", "Spoons, mostly.", "Use make."]


@pytest.mark.parametrize(
    ("name", "states", "added"),
    [
        (
            "copilot-cli",
            ("earlier/*", ".copilot/session-state/db75*/events.jsonl"),
            ["This turn replaces it."],
        ),
        ("cursor", ("earlier/*", ".cursor/projects/*/*/0898*/*.jsonl"), ["First turn after resume.", "continue"]),
        ("vscode-chat", (".config/Code/User/workspaceStorage/*/chatSessions/*.jsonl", "later/*"), None),
    ],
)
def test_a_rewritten_file_gives_each_turn_once_though_it_is_read_half_written(name, states, added, tmp_path):
    before, after = (next((SAMPLE_HOMES / name).glob(state)).read_bytes() for state in states)
    follower = Follower(write(tmp_path / "session.jsonl", before))
    assert follower.new()
    new = []
    for end in (0, 9, len(after) // 3, len(after)):
        write(tmp_path / "session.jsonl", after[:end])
        new += follower.new()
        assert follower.batch.damage == []
    assert new == (added or [text for text in texts(follower.path) if text in new])
    assert {turn.id for turn in read(follower.path)[0]} <= follower.turns.keys()
    assert len({(turn.ts, turn.text) for turn in follower.turns.values()}) == len(follower.turns)


def test_the_same_words_twice_in_a_minute_are_two_turns_and_a_copied_chat_adds_none(tmp_path):
    session = CursorSession(tmp_path, minutes_ago=5).say("yes").say("yes", agent="And the index?")
    shutil.copy(session.file, session.file.with_name("copy.jsonl"))
    assert texts(tmp_path) == ["yes", "yes"]


def test_cursors_plain_text_transcript(tmp_path):
    text = (
        "user:\n<user_query>\nDelete the build.\n</user_query>\n\n"
        "assistant:\n[Thinking] They want it gone.\nI will use rm.\n[Tool call] Shell\n  command: rm -r build\n\n"
        "[Tool result] Shell\n\nuser:\n<user_query>\nNo. The log says:\nassistant:\nuse make.\n</user_query>\n"
    )
    first, second = read(write(tmp_path / "p/agent-transcripts/chat.txt", text.encode()).rpartition("/p/")[0])[0]
    assert (first.text, first.reply, first.line) == ("Delete the build.", "I will use rm.", 1)
    assert (second.text, second.line) == ("No. The log says:\nassistant:\nuse make.", 14)
    assert second.agent.actions == ("Shell rm -r build",)


def test_a_chat_in_both_cursors_database_and_a_transcript_counts_once(tmp_path):
    unpack("cursor-ide-db", tmp_path)
    session = CursorSession(tmp_path).say("Always use grams, never cups.")
    follower = Follower(next(tmp_path.rglob("state.vscdb")))
    assert len(follower.new()) == 3
    session.file.rename(session.file.parent.parent / f"{follower.last.session}.jsonl")

    (turn,), _ = read(tmp_path)
    assert turn.replay_key == next(iter(follower.turns.values())).replay_key


def pi_message(second, role, text):
    stamp = f"2025-11-01T09:00:{second:06.3f}Z"
    return {"type": "message", "timestamp": stamp, "message": {"role": role, "content": text}}


@pytest.mark.parametrize(
    ("prompts", "expected"),
    [
        ([(9, "Use tabs.")], ["Use tabs."]),
        ([(0.7, "Given on the command line."), (30, "Typed.")], ["Given on the command line.", "Typed."]),
        ([(3, "Task: count the recipes."), (40, "Wrap up now.")], []),
        ([(50, "Task: count the recipes.")], ["Task: count the recipes."]),
        ([(9, '<file name="/w/a.txt">\nsoup\n</file>\nSort this list.')], ["Sort this list."]),
    ],
)
def test_who_wrote_pis_prompts(prompts, expected, tmp_path):
    header = {"type": "session", "id": "s", "timestamp": "2025-11-01T09:00:00.000Z", "cwd": "/w"}
    assert (
        texts(write(tmp_path / "s.jsonl", header, *(pi_message(at, "user", text) for at, text in prompts))) == expected
    )


def test_a_headless_pi_is_told_even_when_it_starts_slowly(tmp_path):
    header = {"type": "session", "id": "s", "timestamp": "2025-11-01T09:00:00.000Z", "cwd": "/w"}
    ready = {"type": "thinking_level_change", "timestamp": "2025-11-01T09:00:06.000Z"}
    assert texts(write(tmp_path / "s.jsonl", header, ready, pi_message(6.3, "user", "From a script."))) == []


def test_a_bad_edit_in_vs_codes_log_is_reported_and_the_rest_is_read(tmp_path):
    def request(text):
        return {"requestId": text, "timestamp": 1798221600000, "message": text}

    path = write(
        tmp_path / "chat.jsonl",
        {"kind": 0, "v": {"requests": [request("@workspace Where is the list?")]}},
        {"kind": 2, "k": ["requests", 7, "response"], "v": [{"value": "Lost."}]},
        {"kind": 3, "k": ["requests", 0, "modelState"]},
        {
            "kind": 2,
            "k": ["requests"],
            "v": [request("@agent Try Again"), request("Start implementation"), request("Sort it.")],
        },
    )
    turns, damage = read(path)
    assert [(turn.text, turn.line) for turn in turns] == [("Where is the list?", 1), ("Sort it.", 4)]
    assert [it.line for it in damage] == [2]


def test_an_editors_log_is_read_whatever_the_order_of_its_keys(tmp_path):
    unpack("vscode-chat", tmp_path)
    log = next(tmp_path.rglob("chatSessions/*.jsonl"))
    records = [dict(reversed(json.loads(line).items())) for line in log.read_text().splitlines()]
    expected = texts(str(log))
    assert expected
    assert texts(write(log, *records)) == expected


def test_a_rewritten_file_whose_lines_end_in_carriage_returns_says_so(tmp_path):
    file = CursorSession(tmp_path).say("Hello there.").file
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r"))
    assert "carriage return" in read(str(file))[1][0].reason
