import json

import pytest
import zstandard

from goodcall.transcripts.activity import ToolCall, read_activity
from goodcall.transcripts.read import peek_folders
from goodcall.transcripts.roots import candidate_roots, walk_transcripts
from tests.transcripts.records import SAMPLES, agent, claude, read, texts, user, write

TYPED_LINES = {
    "52c3d170": [10, 45, 59, 65, 74, 81, 95, 104, 113, 123, 134, 149, 175, 180, 196, 216, 226, 244, 253, 272, 290, 332],
    "26274a12": [54],
    "440a3d01": [70],
    "5ef43060": [12],
    "c38fe399": [10, 48, 62, 68, 88],
    "340f36dd": [13, 23, 38, 50, 60, 62, 72, 82, 92, 115, 125, 135],
    "17313f77": [7, 29, 39],
    "94847164": [8],
    "871a9e81": [6, 12, 24, 34, 40, 52, 58, 64, 70, 84, 90, 96, 105, 113, 127],
    "ce05da4f": [6, 12, 18, 35],
}
ROLLOUT = next(SAMPLES.glob("codex/**/*05-14-29*"))


def test_the_real_clients_typed_turns_are_found_once_and_nothing_else():
    turns, damage = read(SAMPLES)
    found = {}
    for turn in turns:
        found.setdefault(turn.file[-14:-6], []).append(turn.line)
    assert (found, damage) == (TYPED_LINES, [])
    assert [turn.text for turn in turns if turn.via == "question_answer"] == ["Grams, rounded to five."]
    assert [turn.own_words for turn in turns if turn.line == 216] == ["Why this?"]


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini-cli"])
def test_a_rejection_carries_the_action_that_was_rejected(host):
    turn = next(turn for turn in read(SAMPLES / host)[0] if turn.text.startswith("No, use make clean"))
    assert (turn.host, turn.cwd) == (host, "/home/dev/recipe_app.v2")
    assert "rm -r" in turn.agent.actions[-1]
    calls = [item for item in read_activity(turn.file) if isinstance(item, ToolCall) and item.kind == "shell"]
    assert [(call.command[:2], call.ok) for call in calls[:2]] == [("ls", True), ("rm", False)]


@pytest.mark.parametrize(
    "record",
    [
        user("<task-notification>done</task-notification>\nRead the output file."),
        user("<teammate-message teammate_id='a'>Never mock it.</teammate-message>"),
        user("<local-command-stdout>ok</local-command-stdout>"),
        user("<bash-input>ls</bash-input>"),
        user("<some-new-wrapper>Always do this.</some-new-wrapper>"),
        user("[Request interrupted by user]"),
        user("Implement the following plan:\n1. Go"),
        user("/clear"),
        user("Never mock it.", isMeta=True),
        user("Never mock it.", isSidechain=True),
        user("Never mock it.", entrypoint="sdk-cli"),
        user([{"type": "tool_result", "is_error": True, "content": "grep: the user said:\nnever mock it"}]),
    ],
)
def test_machine_text_in_the_users_role_is_no_turn(tmp_path, record):
    assert texts(write(tmp_path / "s.jsonl", record)) == []


@pytest.mark.parametrize(
    "text", ["/usr/bin/env is wrong", "Resume the upload later.", "Drop the <system-reminder> tag."]
)
@pytest.mark.parametrize("wrapper", ["", "<system-reminder>Be brief.</system-reminder>\n"])
def test_prose_survives_beside_a_wrapper_and_when_it_looks_like_one(tmp_path, wrapper, text):
    assert texts(write(tmp_path / "s.jsonl", user(wrapper + text))) == [text]


@pytest.mark.parametrize(
    ("later", "lines"),
    [
        ([], []),
        ([claude("queue-operation", 2, operation="remove"), agent("Fine.", 3)], [1]),
        ([claude("system", 2, subtype="turn_duration")], [1]),
        ([claude("queue-operation", 2, operation="dequeue"), user("Use tabs.", 3)], [3]),
        ([claude("attachment", 2, uuid=None, attachment={"type": "queued_command", "prompt": "Use tabs."})], [2]),
        ([claude("queue-operation", 2, operation="popAll"), claude("system", 3, subtype="turn_duration")], []),
    ],
)
def test_a_queued_prompt_counts_once_unless_taken_back(tmp_path, later, lines):
    path = write(tmp_path / "s.jsonl", claude("queue-operation", 1, operation="enqueue", content="Use tabs."), *later)
    assert [turn.line for turn in read(path)[0]] == lines


def test_replays_count_once_and_a_second_typing_counts_again(tmp_path):
    write(
        tmp_path / "a.jsonl", agent("Done."), user("Test it.", 1, parentUuid="u0"), user("Test it.", 5, parentUuid="u0")
    )
    write(tmp_path / "fork.jsonl", user("Test it.", 1, uuid="new", sessionId="s2"))
    write(tmp_path / "other.jsonl", agent("Done.", 8), user("Test it.", 9, parentUuid="u0", sessionId="s3"))
    assert [turn.session for turn in read(tmp_path)[0]] == ["s1", "s3"]


def test_a_compressed_rollout_reads_the_same(tmp_path):
    packed = write(tmp_path / "r.jsonl.zst", zstandard.compress(ROLLOUT.read_bytes()))
    assert [(t.id, t.agent) for t in read(packed)[0]] == [(t.id, t.agent) for t in read(ROLLOUT)[0]]
    assert peek_folders(packed)[0][0] == "/home/dev/recipe_app.v2"


def test_old_codex_records_lose_their_editor_header(tmp_path):
    message = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\nUse tabs.\n"
    event = {"type": "event_msg", "timestamp": "2026-03-01T09:00:00Z"}
    assert texts(write(tmp_path / "r.jsonl", event | {"payload": {"type": "user_message", "message": message}})) == [
        "Use tabs."
    ]


def test_antigravity_is_read_from_its_full_transcript_only(tmp_path):
    step = {"step_index": 0, "source": "USER_EXPLICIT", "type": "USER_INPUT", "created_at": "2026-03-01T09:00:00Z"}
    step["content"] = "<USER_REQUEST>\nUse tabs.\n</USER_REQUEST>\n<ADDITIONAL_METADATA>x</ADDITIONAL_METADATA>"
    base = tmp_path / ".gemini/antigravity-cli"
    for name in ("transcript.jsonl", "chunks/0.jsonl", "transcript_full.jsonl"):
        full = write(base / "brain/c1/.system_generated/logs" / name, step)
    write(base / "history.jsonl", {"conversationId": "c1", "workspace": "/w/app"})
    assert list(walk_transcripts(str(tmp_path))) == [full]
    assert [(t.text, t.session, t.cwd) for t in read(tmp_path)[0]] == [("Use tabs.", "c1", "/w/app")]


def test_an_old_gemini_document_is_read_with_its_line_numbers(tmp_path):
    messages = [
        {"id": "1", "timestamp": "2026-03-01T09:00:00Z", "type": "gemini", "content": "Spaces it is."},
        {"id": "2", "timestamp": "2026-03-01T09:00:01Z", "type": "user", "content": "Use tabs."},
    ]
    document = json.dumps({"sessionId": "g", "projectHash": "h", "messages": messages}, indent=2)
    write(tmp_path / "session-1.json", document.encode())
    assert [(t.text, t.line, t.agent.words) for t in read(tmp_path)[0]] == [("Use tabs.", 11, "Spaces it is.")]


def test_roots_follow_the_hosts_variables():
    roots = {(r.host, r.path) for r in candidate_roots({"HOME": "/h", "CODEX_HOME": "/c"}, ["~/more"])}
    assert {("claude-code", "/h/.claude/projects"), ("codex", "/c/archived_sessions"), ("custom", "/h/more")} <= roots
