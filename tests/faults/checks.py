"""What must hold of the stores whenever the daemon dies."""

import contextlib
import json


def whole_lines(path):
    """The lines that parse. A kill in the middle of a write leaves a fragment, which must harm no other line."""
    records = []
    for line in path.read_bytes().split(b"\n") if path.exists() else []:
        with contextlib.suppress(ValueError):
            records.append(json.loads(line))
    return records


def ids_in(path):
    return [record["id"] for record in whole_lines(path)]


def assert_stores_sound(home):
    main, sidecar = ids_in(home.store), ids_in(home.sidecar)
    assert len(set(main)) == len(main), "an entry was doubled"
    assert len(set(sidecar)) == len(sidecar), "a capture was doubled"
    assert set(main) <= set(sidecar), "a main line has no sidecar line"


def assert_all_captured(home, count):
    home.caught_up()
    assert_stores_sound(home)
    found = len(ids_in(home.sidecar)), len(ids_in(home.store))
    assert found == (count, count), f"{found} lines for {count} good calls"
