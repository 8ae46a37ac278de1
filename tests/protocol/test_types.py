"""The socket's declarations bind both of its ends, and decide what an agent sees."""

import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from msgspec import inspect

import goodcall
from goodcall.protocol.agent_view import agent_sees, agent_view, seen_fields
from goodcall.server import handlers
from tests.support.sessions import GOOD_CALL, Session

PACKAGE = Path(goodcall.__file__).parent


@pytest.mark.timeout(300)
def test_renaming_a_field_fails_the_type_check_on_both_sides(tmp_path):
    renames = {"review": "held_back: int", "status": "caught_up: bool", "repair": "restore: bool"}
    command = [sys.executable, "-m", "mypy", "--cache-dir", tmp_path / "cache", "--follow-imports", "silent"]
    for subject, field in renames.items():
        declared, renamed = PACKAGE / f"protocol/{subject}.py", tmp_path / f"{subject}.py"
        renamed.write_text(declared.read_text().replace(f"    {field}", f"    renamed_{field}"))
        command += ["--shadow-file", declared, renamed]
    readers = {
        "server/handlers/review.py": "held_back",
        "client/review/state.py": "held_back",
        "server/handlers/status.py": "caught_up",
        "client/status_view.py": "caught_up",
        "server/handlers/repair.py": "restore",
        "admin/doctor/store_checks.py": "restore",
    }

    done = subprocess.run(
        [*command, *(PACKAGE / file for file in readers)], cwd=PACKAGE.parents[1], capture_output=True, text=True
    )

    errors = [line for line in done.stdout.splitlines() if ": error: " in line]
    for file, field in readers.items():
        assert any(file in line and f'"{field}"' in line for line in errors), done.stdout + done.stderr
    assert all(any(field in line for field in readers.values()) for line in errors)


WITH_A_NEW_FIELD = """
import goodcall.protocol.review as declared

class Item(declared.Item, kw_only=True):
    novelty: str | None = None

import goodcall.review.listing as listing
listing.Item = lambda **fields: Item(**fields, novelty="zebrafish")
from goodcall.client.main import main
main()
"""


def test_a_new_field_reaches_the_user_and_not_an_agent(home):
    home.setup()
    home.run("integrate", "claude", "--yes", check=0)
    session = Session(home).say(GOOD_CALL)
    home.start([sys.executable, "-P", "-c", WITH_A_NEW_FIELD, "run"])
    home.caught_up()

    with home.connect() as connection, connection.makefile() as lines:
        request = {"v": 1, "method": "review", "params": {"session": session.id}, "for_agent": "claude"}
        connection.sendall(json.dumps(request).encode() + b"\n")
        for_the_agent = lines.readline()

    assert home.call("review", session=session.id)["items"][0]["novelty"] == "zebrafish"
    assert GOOD_CALL in for_the_agent
    assert "zebrafish" not in for_the_agent


def test_an_unmarked_field_is_withheld_at_any_depth():
    class Unmarked(msgspec.Struct):
        words: str

    @agent_sees("shown")
    class Reply(msgspec.Struct):
        shown: dict[str, list[Unmarked]]
        hidden: str
        optional: list[str] = msgspec.field(default_factory=list)

    assert agent_view(Reply({"a": [Unmarked("x")]}, "y", ["z"])) == {"shown": {"a": [{}]}, "optional": []}
    with pytest.raises(TypeError, match="no field wrods"):
        agent_sees("wrods")(Unmarked)


def is_seen(kind, field):
    return field.name in seen_fields(kind.cls)


def types_within(method_names, is_followed):
    """Every type in these methods' results and events, through the fields that are followed."""
    methods = [handlers.methods[name] for name in method_names]
    waiting = list(inspect.multi_type_info([it for method in methods for it in (method.result, method.events) if it]))
    met = {}  # by id, since a type may hold itself
    while waiting:
        if id(kind := waiting.pop()) not in met:
            met[id(kind)] = kind
            yield kind
            waiting += [field.type for field in getattr(kind, "fields", ()) if is_followed(kind, field)]
            waiting += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
            waiting += [getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)]


def test_every_reply_is_typed_to_any_depth():
    handlers.load_handlers()
    reached = {type(kind) for kind in types_within(handlers.methods, lambda *_: True)}

    assert {inspect.StructType, inspect.TypedDictType, inspect.DateType} <= reached
    assert not {inspect.AnyType, inspect.CustomType, inspect.RawType} & reached


def test_whatever_an_agent_is_sent_has_marked_fields_and_the_client_can_read_it():
    handlers.load_handlers()
    kinds = list(types_within(handlers.guarded, is_seen))
    records = [kind for kind in kinds if hasattr(kind, "fields")]

    assert len(records) >= 30
    assert [kind for kind in records if not isinstance(kind, inspect.StructType)] == []  # only those can be marked
    hidden = [(kind.cls, field) for kind in records for field in kind.fields if not is_seen(kind, field)]
    assert [(cls, field.name) for cls, field in hidden if field.required] == []
