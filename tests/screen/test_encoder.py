import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from goodcall.models.encoder import Encoder
from goodcall.models.encoder_files import REVISION, encoder_folder, encoder_present

FETCH = """
import sys
from goodcall.errors import GoodcallError
from goodcall.models.encoder_files import fetch_encoder
try:
    fetch_encoder(progress=False)
except GoodcallError as error:
    sys.exit(f"refused: {error}")
"""


def fetch(endpoint, **settings):
    """In a process of its own, because the hub's library reads the environment once."""
    env = os.environ | {"HF_ENDPOINT": endpoint, "HF_HUB_OFFLINE": "0", "NO_PROXY": "127.0.0.1"} | settings
    return subprocess.run([sys.executable, "-c", FETCH], env=env, capture_output=True, text=True)


@pytest.fixture
def hub():
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.headers)
            name = self.path.partition(f"{REVISION}/")[2]
            self.body = server.content(name)
            self.send_response(200)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", f'"{len(name)}"')
            self.send_header("Content-Length", str(len(self.body)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.content = [], lambda name: b"something else"
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_vectors_are_unit_length_follow_meaning_and_ignore_their_batch(real_encoder):
    encoder = Encoder()
    texts = ["write the test first", "start with a failing test", "make the logo blue", "", "long " * 200_000]
    vectors = encoder.encode(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    assert np.array_equal(encoder.encode(texts[:1])[0], vectors[0])
    assert encoder.encode([]).shape == (0, 384)


def test_fetch_downloads_once_and_mends_a_damaged_file(real_encoder, cache_files, hub):
    hub.content = lambda name: (real_encoder / name).read_bytes()
    assert not encoder_present()
    assert fetch(hub.url).stderr == ""
    assert encoder_present()
    hub.requests.clear()
    assert fetch(hub.url).returncode == 0
    assert not hub.requests
    cache_files["tokenizer.json"].write_text("{}")
    assert fetch(hub.url).returncode == 0
    assert cache_files["tokenizer.json"].read_bytes() == hub.content("tokenizer.json")


def test_fetch_sends_no_token_and_refuses_other_bytes(cache_files, hub):
    assert "wrong checksum" in fetch(hub.url, HF_TOKEN="hf_madeup").stderr
    assert hub.requests
    assert not any("Authorization" in headers for headers in hub.requests)
    assert not encoder_present()


def test_offline_mode_is_honoured(cache_files, hub):
    assert "HF_HUB_OFFLINE is set" in fetch(hub.url, HF_HUB_OFFLINE="1").stderr
    assert not hub.requests


def test_an_unreachable_hub_fails_quickly_with_the_cause(cache_files):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        started = time.monotonic()
        message = fetch(f"http://127.0.0.1:{unheard.getsockname()[1]}").stderr
    assert message.startswith("refused: Could not download")
    assert "Connect" in message
    assert time.monotonic() - started < 15


@pytest.mark.parametrize("variable", ["HOME", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE"])
def test_the_cache_is_where_the_hub_library_puts_it(variable, tmp_path, monkeypatch):
    for name in ("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    code = "from huggingface_hub.constants import HF_HUB_CACHE; print(HF_HUB_CACHE)"
    assert str(encoder_folder().parents[2]) == subprocess.check_output([sys.executable, "-c", code], text=True).strip()
