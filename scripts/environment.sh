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
