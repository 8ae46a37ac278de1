"""The built wheel, away from the checkout."""

import subprocess
import sys
import zipfile
from pathlib import Path

import msgspec
import pytest

from tests.support.home import wait_for
from tests.support.sessions import GOOD_CALL, Session

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def wheel(home):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", home.path]
    subprocess.run(build, cwd=CHECKOUT, env=home.env, check=True, capture_output=True)
    (wheel,) = home.path.glob("*.whl")
    return wheel


def test_the_wheel_holds_every_file_and_runs_the_main_job(home, wheel):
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


def test_the_wheel_installs_and_captures_with_no_onnxruntime(home, wheel, monkeypatch):
    python = home.path / "environment/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", python.parents[1]], check=True)
    (site,) = python.parents[1].glob("lib/python*/site-packages")
    for package in Path(msgspec.__file__).parents[1].iterdir():
        if not (package.name.startswith(("onnxruntime", "goodcall")) or package.suffix == ".pth"):
            (site / package.name).symlink_to(package)
    install = [python, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", wheel]
    subprocess.run(install, env=home.env, check=True, capture_output=True)
    assert subprocess.run([python, "-c", "import onnxruntime"], env=home.env, capture_output=True).returncode
    monkeypatch.setattr("tests.support.home.COMMAND", [python.with_name("goodcall")])

    set_up = home.run("setup", "--yes", "--no-service", check=0)
    Session(home).say(GOOD_CALL)
    home.start()

    assert [capture["user_verbatim"] for capture in wait_for(home.captures)] == [GOOD_CALL]
    for said in (set_up.stderr, home.run("status", check=0).stdout, home.run("doctor", check=0).stdout):
        assert "needs onnxruntime, which is not installed" in " ".join(said.split())
