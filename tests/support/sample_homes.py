"""Home folders as the hosts leave them, each with the turns that were typed."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

SAMPLE_HOMES = Path(__file__).parents[1] / "fixtures" / "more-clients"


def unpack(name, home):
    """Copies a sample into `home`, loads its databases, and returns its turns."""
    shutil.copytree(SAMPLE_HOMES / name, home, dirs_exist_ok=True)
    for dump in Path(home).rglob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(""))) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.executescript(dump.read_text("utf-8"))
        dump.unlink()
    return json.loads((SAMPLE_HOMES / name / "expected.json").read_text("utf-8"))
