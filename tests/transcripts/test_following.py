"""Following the hosts whose turns are not simply one to a line."""

import json

from tests.transcripts.records import write
from tests.transcripts.test_tail import catch_up


def gemini_document(*texts):
    """Odd texts are the agent's. As in the client, a time near the top changes with every message."""
    messages = [
        {"id": str(n), "timestamp": f"2026-03-01T09:00:0{n}Z", "type": "gemini" if n % 2 else "user", "content": text}
        for n, text in enumerate(texts)
    ]
    document = {"sessionId": "g" * 36, "projectHash": "h", "lastUpdated": messages[-1]["timestamp"]}
    return json.dumps(document | {"messages": messages}, indent=2, ensure_ascii=False).encode()


def test_a_growing_gemini_document_gives_each_turn_once_though_it_is_read_half_written(tmp_path):
    whole = ("Indent it.", "Spaces it is, as in the café module.", "Use tabs.", "Done.", "Thanks.")
    versions = [whole[:1], (whole[0], "Spaces"), whole[:3], whole[:3], whole]
    turns, cursor = [], None
    for data in (gemini_document(*texts) for texts in versions):
        for written in (data[: len(data) // 2], data[:-1], data):
            new, cursor = catch_up(write(tmp_path / "session-1.json", written), cursor)
            turns += new

    assert [(turn.text, turn.agent.words) for turn in turns] == [(whole[0], ""), whole[2:0:-1], whole[4:2:-1]]
    assert turns == catch_up(tmp_path / "session-1.json", None)[0]


def codex(kind, **payload):
    return {"type": kind, "timestamp": "2026-03-01T09:00:00Z", "payload": payload}


def test_a_typed_answer_to_codex_is_a_turn_and_a_picked_option_is_not(tmp_path):
    questions = [{"id": id, "question": "Which?", "options": [{"label": "Spaces"}, {"label": "Tabs"}]} for id in "abc"]
    picked = {"a": ["Spaces"], "b": ["None of the above", "user_note: Ask the formatter."], "c": ["Two of each."]}
    output = json.dumps({"answers": {id: {"answers": answers} for id, answers in picked.items()}})
    asking = {"name": "request_user_input", "arguments": json.dumps({"questions": questions})}
    records = [
        codex("session_meta", id="s1", cwd="/w/app"),
        codex("response_item", type="function_call", call_id="ask", **asking),
        codex("response_item", type="function_call_output", call_id="another", output=output),
        codex("response_item", type="function_call_output", call_id="ask", output=output),
    ]
    turns, cursor = [], None
    for end in range(len(records)):
        new, cursor = catch_up(write(tmp_path / "r.jsonl", *records[: end + 1]), cursor)
        turns += new

    assert [(turn.text, turn.via, turn.line) for turn in turns] == [
        ("Ask the formatter.", "question_answer", 4),
        ("Two of each.", "question_answer", 4),
    ]
