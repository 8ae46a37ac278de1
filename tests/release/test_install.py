"""Installing where onnxruntime has no wheel, and over an environment that no longer works."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[2]


def platform(system, machine, release, python):
    names = ("sys_platform", "platform_machine", "platform_release", "python_version", "python_full_version")
    return dict(zip(names, (system, machine, release, python, f"{python}.0"), strict=True))


def applying(lines, name, environment):
    requirements = [Requirement(line) for line in lines if line.startswith(name)]
    return [each.specifier for each in requirements if not each.marker or each.marker.evaluate(environment)]


@pytest.mark.parametrize(
    ("where", "newest_wheel"),
    [
        (("linux", "x86_64", "6.8.0-22.22-generic", "3.11"), "1.32.0"),
        (("linux", "aarch64", "5.15.167.4-microsoft-standard-WSL2", "3.14"), "1.32.0"),
        (("linux", "x86_64", "6.8.0", "3.15"), None),
        (("linux", "armv7l", "6.6.0", "3.11"), None),
        (("darwin", "arm64", "23.6.0", "3.14"), "1.32.0"),
        (("darwin", "arm64", "25.1.0", "3.15"), None),
        (("darwin", "arm64", "22.6.0", "3.13"), "1.23.2"),
        (("darwin", "arm64", "22.6.0", "3.14"), None),
        (("darwin", "x86_64", "24.6.0", "3.13"), "1.23.2"),
        (("darwin", "x86_64", "24.6.0", "3.14"), None),
        (("darwin", "x86_64", "21.6.0", "3.12"), "1.19.2"),
        (("darwin", "x86_64", "21.6.0", "3.13"), None),
    ],
)
def test_onnxruntime_is_required_exactly_where_it_has_a_wheel(where, newest_wheel):
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    locked = (CHECKOUT / "requirements.lock").read_text().splitlines()

    for lines in (declared, locked):
        required = applying(lines, "onnxruntime", platform(*where))
        assert [each.contains(newest_wheel or "0") for each in required] == ([True] if newest_wheel else [])


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def python_of_version(path, minor):
    """This Python, claiming another version."""
    claim = f"import sys; sys.version_info = (3, {minor}, 0)"
    script(path, f'exec {sys.executable} -c "{claim}\n$2"')


def shell(home, command):
    line = ["/bin/sh", "-euc", f'. "{CHECKOUT}/scripts/environment.sh"; {command}', str(CHECKOUT / "scripts/install")]
    return subprocess.run(line, env=home.env, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def tools(home):
    """The only folder on PATH, with no Python in it yet."""
    folder = home.path / "tools"
    folder.mkdir()
    for name in ("dirname", "rm", "mkdir", "ln"):
        (folder / name).symlink_to(shutil.which(name))
    home.env["PATH"] = str(folder)
    return folder


def test_a_python_that_runs_the_encoder_is_preferred_but_not_required(home, tools):
    python_of_version(tools / "python3", 15)
    assert shell(home, "find_python") == "python3"

    python_of_version(tools / "python3.12", 12)
    assert shell(home, "find_python") == "python3.12"


def test_an_environment_whose_python_is_gone_is_made_again(home, tools):
    script(tools / "python3", f'exec {sys.executable} "$@"')
    script(home.path / "old/bin/pip", "")
    (home.path / "old/bin/python").symlink_to("python3")
    (home.path / "old/bin/python3").symlink_to(home.path / "removed/python3")

    assert shell(home, "prepare_environment ~/old; ~/old/bin/python -m pip --version").startswith("pip ")


def test_the_installer_goes_on_without_onnxruntime_if_pip_finds_none(home, tools):
    environment = home.path / ".local/share/goodcall"
    pip = f'echo "$*" >> ~/pip-calls; case "$*" in *"requirements.lock {CHECKOUT}") exit 1;; esac'
    script(environment / "bin/python", f'[ "$2" = pip ] || exec {sys.executable} "$@"; {pip}')
    script(environment / "bin/goodcall", 'echo "ran $*"')

    said = subprocess.check_output([CHECKOUT / "scripts/install", "--yes"], env=home.env, text=True)

    asked = {Requirement(line).name for line in (environment / "requirements.txt").read_text().splitlines()}
    assert ("msgspec" in asked, "onnxruntime" in asked) == (True, False)
    assert (home.path / "pip-calls").read_text().endswith(f"--no-deps {CHECKOUT}\n")
    assert said.endswith("ran setup --yes\n")
