# shellcheck shell=sh
# Shared by the scripts beside it.

checkout=$(cd "$(dirname "$0")/.." && pwd)

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "goodcall needs Python 3.11 or newer, and none is on PATH." >&2
    return 1
}

# make_environment FOLDER PIP_ARGUMENT...: a virtual environment with the versions in requirements.lock.
make_environment() {
    folder=$1
    shift
    if [ ! -x "$folder/bin/pip" ]; then
        python=$(find_python)
        "$python" -m venv "$folder"
    fi
    "$folder/bin/pip" install --quiet --disable-pip-version-check --constraint "$checkout/requirements.lock" "$@"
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
