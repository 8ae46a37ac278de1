"""The built wheel, away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, Session

CHECKOUT = Path(__file__).parents[2]


def test_the_wheel_holds_every_file_and_runs_the_main_job(home):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", home.path]
    subprocess.run(build, cwd=CHECKOUT, env=home.env, check=True, capture_output=True)
    (wheel,) = home.path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(home.path / "site")
        packed = set(archive.namelist())
    sources = (path for path in (CHECKOUT / "daemon").rglob("*") if path.is_file() and "__pycache__" not in path.parts)

    assert {str(path.relative_to(CHECKOUT / "daemon")) for path in sources} <= packed
    assert {f"goodcall/service/{path.name}" for path in (CHECKOUT / "service").iterdir()} <= packed

    home.env["PYTHONPATH"] = str(home.path / "site")
    which = [sys.executable, "-P", "-c", "import goodcall; print(goodcall.__file__)"]
    assert subprocess.check_output(which, env=home.env, text=True).startswith(str(home.path / "site"))
    home.setup()
    Session(home).say(GOOD_CALL)
    home.start()
    assert len(wait_for(home.entries)) == 1
