"""Our hook's place in an agent's settings. Claude Code and Codex use the same shape."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from goodcall.errors import UsageError
from goodcall.integration import json_edit

_ALWAYS = ("Stop", "SessionEnd")
_RECALL = "SessionStart"
_EVENTS = (*_ALWAYS, _RECALL)

_OURS = " -m goodcall hook "
_TIMEOUT_SECONDS = 3


def events(*, recall: bool) -> tuple[str, ...]:
    return _EVENTS if recall else _ALWAYS


def missing_containers(text: str, path: Path, wanted: Sequence[str]) -> list[str]:
    """What `with_hook` has to create, and so what `without_hook` may take away again."""
    if not text.strip():
        return ["file", "hooks", *wanted]
    hooks = _hooks(text, path)
    return ["hooks", *wanted] if hooks is None else [event for event in wanted if event not in hooks]


def with_hook(text: str, path: Path, command: str, wanted: Sequence[str], created: Collection[str]) -> str:
    """Puts the hook on the `wanted` events, and takes it off the others."""
    group = {"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]}
    all_events = {event: [group] for event in wanted}
    if not text.strip():
        return json.dumps({"hooks": all_events}, indent=2) + "\n"
    hooks = _hooks(text, path)
    if hooks is None:
        return json_edit.append(text, [], all_events, "hooks")
    for event in wanted:
        if event not in hooks:
            text = json_edit.append(text, ["hooks"], [group], event)
        elif list(filter(_is_ours, hooks[event])) != [group]:
            text = json_edit.remove(text, ["hooks", event], lambda _, found: _is_ours(found))
            text = json_edit.append(text, ["hooks", event], group)
    return _off_events(text, hooks.keys() & set(_EVENTS) - set(wanted), created)


def without_hook(text: str, path: Path, created: Collection[str]) -> str:
    """Takes our hook out. The result is empty if the file was ours and nothing else has been put in it."""
    hooks = _hooks(text, path) if text.strip() else None
    if hooks is None:
        return text
    text = _off_events(text, hooks.keys() & _EVENTS, created)
    text = json_edit.remove(text, [], lambda key, value: key == "hooks" and key in created and value == {})
    return "" if "file" in created and json_edit.parse(text, path) == {} else text


def hook_commands(text: str, path: Path) -> list[str]:
    hooks = (_hooks(text, path) if text.strip() else None) or {}
    return [group["hooks"][0]["command"] for event in _EVENTS for group in hooks.get(event, []) if _is_ours(group)]


def _off_events(text: str, events: Collection[str], created: Collection[str]) -> str:
    for event in events:
        text = json_edit.remove(text, ["hooks", event], lambda _, found: _is_ours(found))
    return json_edit.remove(text, ["hooks"], lambda key, value: key in events and key in created and value == [])


def _hooks(text: str, path: Path) -> dict[str, Any] | None:
    settings = json_edit.parse(text, path)
    if isinstance(settings, dict):
        hooks = settings.get("hooks", {})
        if isinstance(hooks, dict) and all(isinstance(hooks.get(event, []), list) for event in _EVENTS):
            return hooks if "hooks" in settings else None
    raise UsageError(f'{path} does not have the shape {{"hooks": {{"Stop": […]}}}}, so it was left alone')


def _is_ours(group: object) -> bool:
    match group:
        case {"hooks": [{"command": str(command)}]}:
            return _OURS in command
    return False
