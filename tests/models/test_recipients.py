"""Who really receives a background call, and whether a session's provider is the same."""

import json
from pathlib import Path

import pytest

from goodcall.models.language.choice import recipient
from goodcall.models.language.viewers import background_viewer, may_see
from goodcall.privacy.places import Place
from goodcall.settings import ModelSettings, Settings
from tests.transcripts.records import claude, read, user, write

CLAUDE, CODEX = ModelSettings(backend="claude"), ModelSettings(backend="codex")


def set_claude_variables(file=".claude/settings.json", **variables):
    path = Path.home() / file
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"env": variables}))


def codex(kind, **payload):
    return {"timestamp": "2026-03-01T09:00:00.000Z", "type": kind, "payload": payload}


def test_a_codex_turn_has_the_provider_that_the_session_ran_on_at_the_time(tmp_path):
    records = [
        codex("session_meta", id="s", model_provider="ollama"),
        codex("event_msg", type="user_message", message="first"),
        codex("event_msg", type="thread_settings_applied", thread_settings={"model_provider_id": "openai"}),
        codex("event_msg", type="user_message", message="second"),
    ]
    turns, damage = read(write(tmp_path / "rollout.jsonl", *records))

    assert ([turn.provider for turn in turns], damage) == (["ollama", "openai"], [])


@pytest.mark.parametrize(
    ("id", "model", "provider"),
    [
        ("msg_01", "claude-opus-4-6", "anthropic"),
        ("msg_bdrk_01", "claude-opus-4-6", "amazon-bedrock"),
        ("msg_vrtx_01", "claude-opus-4-6", "google-vertex"),
        ("msg_01", "qwen3-coder", "other"),
        ("1", "<synthetic>", None),
    ],
)
def test_a_claude_code_turn_has_the_provider_that_replied(tmp_path, id, model, provider):
    reply = claude("assistant", 1, message={"id": id, "model": model, "role": "assistant", "content": "Done."})
    turns, _ = read(write(tmp_path / "s1.jsonl", user("first"), reply, user("second", 2)))

    assert [turn.provider for turn in turns] == [provider, provider]


@pytest.mark.parametrize("file", [".claude/settings.json", ".claude.json"])
@pytest.mark.parametrize(
    ("variables", "name"),
    [
        ({}, "Anthropic"),
        ({"ANTHROPIC_BASE_URL": "https://api.anthropic.com/"}, "Anthropic"),
        ({"ANTHROPIC_BASE_URL": "https://me:hunter2@llm.example.invalid/v1"}, "llm.example.invalid"),
        ({"CLAUDE_CODE_USE_BEDROCK": 1}, "Amazon Bedrock"),
        ({"CLAUDE_CODE_USE_BEDROCK": "0", "CLAUDE_CODE_USE_VERTEX": "true"}, "Google Vertex AI"),
    ],
)
def test_claudes_settings_decide_the_recipient(file, variables, name):
    set_claude_variables(file, **variables)

    assert recipient(CLAUDE) == name


def test_claudes_settings_win_over_the_shell(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://shell.example.invalid")
    assert recipient(CLAUDE) == "shell.example.invalid"

    set_claude_variables(ANTHROPIC_BASE_URL="https://settings.example.invalid")
    assert recipient(CLAUDE) == "settings.example.invalid"


@pytest.mark.parametrize(
    ("model", "variables", "host", "provider", "allowed"),
    [
        (CODEX, {}, "codex", "openai", True),
        (CODEX, {}, "codex", "ollama", False),
        (CODEX, {}, "codex", None, False),
        (ModelSettings(backend="codex", hosts=["codex"]), {}, "codex", "ollama", True),
        (ModelSettings(backend="openai", url="http://localhost:1"), {}, "codex", "ollama", True),
        (CLAUDE, {}, "claude-code", "anthropic", True),
        (CLAUDE, {}, "claude-code", "amazon-bedrock", False),
        (CLAUDE, {}, "claude-code", "other", False),
        (CLAUDE, {"CLAUDE_CODE_USE_BEDROCK": "1"}, "claude-code", "amazon-bedrock", True),
        (CLAUDE, {"CLAUDE_CODE_USE_BEDROCK": "1"}, "claude-code", "anthropic", False),
        (CLAUDE, {"ANTHROPIC_BASE_URL": "https://llm.example.invalid"}, "claude-code", "other", True),
        (CLAUDE, {"ANTHROPIC_BASE_URL": "https://llm.example.invalid"}, "claude-code", "google-vertex", False),
    ],
)
def test_without_agreement_a_turn_goes_only_to_the_provider_that_it_ran_on(model, variables, host, provider, allowed):
    set_claude_variables(**variables)

    assert may_see(background_viewer(model), Settings(), Place("/code"), host, provider) is allowed
