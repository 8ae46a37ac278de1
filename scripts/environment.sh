# shellcheck shell=sh
# Shared by the scripts beside it.

checkout=$(cd "$(dirname "$0")/.." && pwd)

# Whether onnxruntime, which runs the sentence encoder, has a wheel for this Python. pyproject.toml has the exact rule.
runs_the_encoder='
import platform, sys
macos = int(platform.mac_ver()[0].split(".")[0] or 0)
newest = 14 if not macos or (macos >= 14 and platform.machine() == "arm64") else 13 if macos >= 13 else 12
sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, newest))'

find_python() {
    for check in "$runs_the_encoder" 'import sys; sys.exit(sys.version_info < (3, 11))'; do
        for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11; do
            if "$python" -c "$check" 2>/dev/null; then
                echo "$python"
                return
            fi
        done
    done
    echo "goodcall needs Python 3.11 or newer, and none is on PATH." >&2
    return 1
}

# prepare_environment FOLDER: a working virtual environment. One whose Python has been removed is made again.
prepare_environment() {
    if ! "$1/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        # Not --clear: the folder is not known to hold only what we put there.
        rm -f "$1"/bin/python*
        "$python" -m venv "$1"
    fi
}

# pip_install FOLDER PIP_ARGUMENT...: installs the versions in requirements.lock.
pip_install() {
    folder=$1
    shift
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check --constraint "$checkout/requirements.lock" "$@"
}

make_environment() {
    prepare_environment "$1"
    pip_install "$@"
}

test_cache=${TEST_HF_HOME:-$checkout/.venv/huggingface}

# fetch_encoder: puts the sentence encoder in the tests' cache. Once it is there, the network is not used.
fetch_encoder() {
    HOME="$checkout/.venv" HF_HOME="$test_cache" "$checkout/.venv/bin/python" -c '
import sys
from goodcall.models.encoder_files import EncoderError, fetch_encoder
try:
    fetch_encoder(progress=False)
except EncoderError as error:
    sys.exit(str(error))'
}

# run_tests COMMAND...: runs it in a scratch home folder, so that no test meets your own agents, stores or keys.
run_tests() (
    scratch=$(mktemp -d /tmp/goodcall-test.XXXXXX)
    trap 'rm -rf "$scratch"' EXIT
    env -i HOME="$scratch" PATH="$PATH" LANG=C.UTF-8 HF_HOME="$test_cache" TEST_CLIENTS_BIN="${TEST_CLIENTS_BIN:-}" \
        TEST_LLAMA_SERVER="${TEST_LLAMA_SERVER:-}" TEST_LLAMA_MODEL="${TEST_LLAMA_MODEL:-}" "$@"
)
