"""Machine text in the user's role is no turn, and the user's words inside a wrapper are one."""

import json

import pytest

from goodcall.style.receipts.sources import Sources
from tests.transcripts.records import agent, claude, encoded, read, texts, user, write
from tests.transcripts.shapes import (
    ASK,
    CALL,
    ROUTINE,
    TEMPLATE,
    annotations,
    codex,
    diff_comments,
    plan_comments,
    rollout,
    step,
)
from tests.transcripts.test_tail import catch_up

ROLLOUT = ".codex/sessions/2026/rollout-1.jsonl"
LOGS = ".gemini/antigravity/brain/a1/.system_generated/logs"


def queue(operation, second, content=None):
    return claude("queue-operation", second, operation=operation, content=content)


def turn_end(second):
    return claude("system", second, subtype="turn_duration")


@pytest.mark.parametrize(
    "delivery",
    [
        [user(ROUTINE, 5, isMeta=True, promptSource="system", scheduledTaskId="t1")],
        [user([{"type": "text", "text": ROUTINE}], 5, isMeta=True)],
        [user(ROUTINE, 5, origin={"kind": "task-notification"})],
        [claude("system", 4, subtype="scheduled_task_fire"), user(ROUTINE, 5, parentUuid="u4")],
        [claude("attachment", 5, attachment={"type": "queued_command", "prompt": ROUTINE, "isMeta": True})],
    ],
)
def test_a_queued_prompt_that_is_delivered_as_a_programs_is_no_turn(tmp_path, delivery):
    records = [user(ASK, 1), queue("enqueue", 2, ROUTINE), queue("dequeue", 3), *delivery, agent("It is off.", 6)]
    assert texts(write(tmp_path / "s.jsonl", *records, turn_end(7), user(CALL, 8))) == [ASK, CALL]


def test_a_scheduled_prompt_that_is_queued_while_the_agent_works_is_no_turn(tmp_path):
    call = {"type": "tool_use", "id": "c", "name": "CronCreate", "input": {"cron": "* * * * *", "prompt": ROUTINE}}
    schedule = claude("assistant", 2, message={"role": "assistant", "content": [call]})
    records = [user(ASK, 1), schedule, queue("enqueue", 3, ROUTINE), queue("enqueue", 4, CALL), turn_end(5)]
    assert texts(write(tmp_path / "s.jsonl", *records)) == [ASK, CALL]


@pytest.mark.parametrize(
    ("opening", "folder", "expected"),
    [
        ("Take notes.", "/home/dev/.claude-mem/observer-sessions", []),
        ("Take notes.", "/home/dev/.claude/plugins/cache/namer", []),
        ("You are a helper that names sessions.", "/w/pantry", []),
        ("Note this.\n<session_log>\nx\n</session_log>", "/w/pantry", []),
        (ASK, "/w/pantry/.claude/worktrees/list", [ASK, CALL]),
        (f"<system_instruction>\nYou are in an app.\n</system_instruction>\n\n{ASK}", "/w/pantry", [ASK, CALL]),
    ],
)
def test_a_session_through_the_typescript_sdk_is_a_persons_unless_a_program_opened_it(
    tmp_path, opening, folder, expected
):
    records = (user(text, second, entrypoint="sdk-ts", cwd=folder) for second, text in enumerate((opening, CALL)))
    assert texts(write(tmp_path / "s.jsonl", *records)) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (f"Automation: Oven\nAutomation ID: oven\nLast run: never\n\n{ROUTINE}", []),
        (
            f"<heartbeat>\n<automation_id>a</automation_id>\n<instructions>{ROUTINE}</instructions>\n</heartbeat>",
            [],
        ),
        ("Execute the BMAD create-story workflow for story 1.2.", []),
        ("Generate a file named AGENTS.md that serves as a contributor guide for this repository.", []),
        (f"Read HEARTBEAT.md if it exists. {ROUTINE}", []),
        (f"[SYSTEM REMINDER - TODO CONTINUATION]\n\n{ROUTINE}", []),
        ("<<autonomous-loop-dynamic>>", []),
        ("<tick>10:03</tick>", []),
        (f"<goal_context>{ROUTINE}</goal_context>\n\n<collaboration_mode>plan</collaboration_mode>", []),
        (f"[SYSTEM DESIGN] {CALL}", [f"[SYSTEM DESIGN] {CALL}"]),
        (f"<task>{CALL}</task>", [f"<task>{CALL}</task>"]),
        (f"Automation: {CALL}", [f"Automation: {CALL}"]),
        (f"\n## My request for Codex:\n{CALL}\n", [CALL]),
        (f"# Selected text:\n\n## Selection 1\n{ROUTINE}\n\n## My request for Codex:\n{CALL}", [CALL]),
        (f"# Chrome tabs:\n- Current URL: x\n\n## My request:\n{CALL}\nThe next image shows the page.", [CALL]),
        (f'<in-app-browser-context source="ui">\nx\n</in-app-browser-context>\n\n## My request:\n{CALL}', [CALL]),
        (f"# Plan\n{ASK}\n## My request:\n{CALL}", [f"# Plan\n{ASK}\n## My request:\n{CALL}"]),
        (diff_comments(CALL), [CALL]),
        (diff_comments(CALL, "two\nlines", request=ASK), [f"{CALL}\n\ntwo\nlines\n\n{ASK}"]),
        (annotations({"text": ROUTINE, "annotation": CALL}, {"text": ROUTINE}), [CALL]),
        (annotations({"text": ROUTINE}), []),
        ("<realtime_delegation>\n<input>salt &amp; pepper</input>\n</realtime_delegation>", ["salt & pepper"]),
        (TEMPLATE.replace("$ARGUMENTS", CALL), [CALL]),
        (TEMPLATE.replace("$ARGUMENTS", ""), []),
        (f"## User Input\n\n```text\n{CALL}\n```\n\nYou **MUST** read it. {ROUTINE}", [CALL]),
    ],
)
def test_what_a_person_typed_of_a_codex_message(tmp_path, message, expected):
    write(tmp_path / ".codex/prompts/plan.md", f"---\ndescription: Plan\n---\n{TEMPLATE}".encode())
    turns, _ = read(write(tmp_path / ROLLOUT, *rollout(message)))
    assert [turn.own_words for turn in turns] == [turn.text for turn in turns] == expected


def test_spoken_words_and_a_custom_prompts_arguments_are_never_a_receipt(tmp_path):
    write(tmp_path / ".codex/prompts/plan.md", TEMPLATE.encode())
    spoken = f"<realtime_delegation><input>{CALL}</input></realtime_delegation>"
    turns, _ = read(write(tmp_path / ROLLOUT, *rollout(spoken, TEMPLATE.replace("$ARGUMENTS", CALL), CALL)))
    assert [Sources([]).source_of(turn, CALL) is None for turn in turns] == [False, False, True]


def test_a_typed_answer_to_codexs_open_question_is_a_turn_and_a_picked_one_is_not(tmp_path):
    questions = json.dumps({"questions": [{"title": "Round?", "options": ["Round up", "Round down"]}]})
    asking = codex("response_item", type="function_call", name="request_user_input_async", arguments=questions)
    working = codex("response_item", type="function_call", name="shell", arguments="{}")
    answers = json.dumps([{"answer": "Round up", "question": "Round?"}, {"answer": CALL, "question": "Round?"}])
    reply = f"<send_user_message_question_reply>\n{answers}\n</send_user_message_question_reply>"
    turns, _ = catch_up(write(tmp_path / ROLLOUT, *rollout(asking, working, reply)), None, budget=1)
    assert [(turn.text, turn.via) for turn in turns] == [(CALL, "question_answer")]


def test_turns_that_codex_imported_do_not_count_again_but_those_typed_afterwards_do(tmp_path):
    records = [*rollout(ASK, turn_id="external-import-turn-{}"), *rollout(CALL)[1:]]
    assert texts(write(tmp_path / ROLLOUT, *records)) == [CALL]


def test_an_early_codex_rollout_is_read(tmp_path):
    def said(role, text):
        return {"type": "message", "id": None, "role": role, "content": [{"type": "input_text", "text": text}]}

    header = {"id": "c1", "timestamp": "2025-08-20T10:00:00.000Z", "instructions": None}
    folder = said("user", "<environment_context>\n  <cwd>/w/pantry</cwd>\n</environment_context>")
    records = [
        header,
        {"record_type": "state"},
        folder,
        said("user", "yes"),
        said("assistant", "Done."),
        said("user", "yes"),
    ]
    turns, damage = read(write(tmp_path / ROLLOUT, *records))

    assert damage == []
    assert [(turn.text, turn.reply, turn.session, turn.cwd, turn.date) for turn in turns] == [
        ("yes", reply, "c1", "/w/pantry", "2025-08-20") for reply in ("Done.", "")
    ]


def test_antigravitys_overview_is_read_unless_a_fuller_log_lies_beside_it(tmp_path):
    write(tmp_path / LOGS / "overview.txt", step(0, "<USER_REQUEST>add a shop</USER_REQUEST>"))
    assert texts(tmp_path) == ["add a shop"]
    write(tmp_path / LOGS / "transcript.jsonl", step(0, f"<USER_REQUEST>{ASK}</USER_REQUEST>"))
    assert texts(tmp_path) == [ASK]


def test_comments_on_an_antigravity_plan_are_a_turn_and_its_approval_is_not(tmp_path):
    inputs = [plan_comments(CALL), plan_comments(), plan_comments('call it "list"\nplease', "no", request=ASK)]
    path = write(tmp_path / LOGS / "transcript.jsonl", *(step(*it) for it in enumerate(inputs)))
    assert texts(path) == [CALL, f'call it "list"\nplease\n\nno\n\n{ASK}']


@pytest.mark.parametrize(
    ("name", "output", "via"),
    [
        ("exit_plan_mode", f"Plan rejected. User feedback: {CALL}\n\nThe plan is stored at: a.md", "plan_rejection"),
        ("ask_user", json.dumps({"answers": {"0": f"Up, {CALL}", "1": "Yes", "2": "Down"}}), "question_answer"),
    ],
)
def test_what_the_user_types_into_a_gemini_tool_is_one_turn_with_its_own_reply(tmp_path, name, output, via):
    def said(id, content, **fields):
        return {"id": id, "timestamp": "2026-03-01T09:00:01Z", "type": "gemini", "content": content, **fields}

    arguments = {"questions": [{"multiSelect": True, "options": [{"label": "Up"}, {"label": "Down"}]}]}
    result = [{"functionResponse": {"response": {"output": output}}}]
    asked = said("m1", "Shall I?", toolCalls=[{"id": "t", "name": name, "args": arguments, "result": result}])
    header = {"sessionId": "g1", "projectHash": "h"}
    turns, _ = read(write(tmp_path / "session-1.jsonl", header, asked, asked, said("m2", "Tenths, then.")))
    assert [(turn.text, turn.via, turn.agent.words, turn.reply) for turn in turns] == [
        (CALL, via, "Shall I?\n\n- Up\n- Down", "Tenths, then.")
    ]


@pytest.mark.parametrize("glue", [b"", b"\0\0\0"])
def test_a_whole_record_is_read_wherever_the_one_before_it_on_its_line_was_torn(tmp_path, glue):
    torn = encoded(agent('Done, café {"type": "user"}.', 2))[:-1]
    for cut in range(1, len(torn) + 1):
        turns, damage = read(write(tmp_path / "s.jsonl", user(ASK, 1), torn[:cut] + glue, user(CALL, 3)))
        assert [(turn.text, turn.line) for turn in turns] == [(ASK, 1), (CALL, 2)]
        assert [it.line for it in damage] == [2]


def test_a_whole_record_is_read_when_a_torn_one_follows_it_on_its_line(tmp_path):
    turns, _ = read(write(tmp_path / "s.jsonl", encoded(user(ASK, 1))[:-1], encoded(user(CALL, 2))[:-30] + b"\n"))
    assert [turn.text for turn in turns] == [ASK]


def test_a_turn_that_is_now_read_differently_keeps_the_id_that_the_first_release_gave_it(tmp_path):
    write(tmp_path / ".codex/prompts/plan.md", TEMPLATE.encode())
    messages = (
        diff_comments(CALL),
        diff_comments(CALL, request=ASK, before="# Files mentioned by the user:\n\n"),
        f"# Selected text:\nx\n## My request for Codex:\n{CALL}",
        TEMPLATE.replace("$ARGUMENTS", CALL),
        ASK,
    )
    commented = write(tmp_path / "a1.jsonl", step(9, plan_comments(CALL, request=ASK)))
    turns, _ = read(write(tmp_path / ROLLOUT, *rollout(*messages)), commented)

    assert [turn.text for turn in turns] == [CALL, f"{CALL}\n\n{ASK}", CALL, CALL, ASK, f"{CALL}\n\n{ASK}"]
    assert [(turn.id, turn.replay_key) for turn in turns] == [
        ("f4443d0ffc149414e9ad", "1cc178de629acd316ef6"),
        ("a1f8ec9dd27804bcb74d", "b7d0c8203f916db94ed9"),
        ("f687b8d8296b1718462b", "42f24aa675420b1107ae"),
        ("f15f8b0f954453033cad", "9ad65c66b89aaebbbdd0"),
        ("e42ee02ec4e95014903d", "9baf382d95b7ccb34fa4"),
        ("6df029cb49a37d74620c", "59dc6ec14744543acbc3"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_custom_prompt_is_recognised_however_its_file_was_saved(tmp_path, encoding):
    write(tmp_path / ".codex/prompts/plan.md", TEMPLATE.replace("\n", "\r\n").encode(encoding))
    turns, _ = read(write(tmp_path / ROLLOUT, *rollout(TEMPLATE.replace("$ARGUMENTS", CALL))))
    assert [turn.text for turn in turns] == [CALL]


def test_words_after_elements_with_compound_names_are_a_turn(tmp_path):
    message = f"<my-button>Go</my-button>\n<my-link>Back</my-link>\n{CALL}"
    assert [turn.text for turn in read(write(tmp_path / ROLLOUT, *rollout(message)))[0]] == [message]
