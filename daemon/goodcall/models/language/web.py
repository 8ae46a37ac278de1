"""One HTTP request that can be cancelled, follows no redirect and reads a bounded reply."""

import base64
import contextlib
import http.client
import queue
import socket
import ssl
import threading
import urllib.request
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from goodcall import __version__
from goodcall.models.language.choice import is_loopback
from goodcall.models.language.exchange import MAX_REPLY_BYTES, POLL_SECONDS, Patience
from goodcall.models.language.failures import ModelError


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    retry_after: float | None


def fetch(url: str, patience: Patience, *, body: bytes | None = None, headers: dict[str, str]) -> Response:
    target = urlsplit(url)
    connection = _connection(target, patience.seconds + 1)
    headers = headers | {"Content-Type": "application/json", "User-Agent": f"goodcall/{__version__}"}
    outcome: queue.SimpleQueue[Response | ModelError] = queue.SimpleQueue()
    abandoned = threading.Event()

    def exchange() -> None:
        with contextlib.closing(connection):
            try:
                connection.connect()
                if not abandoned.is_set():
                    connection.request("GET" if body is None else "POST", target.path, body, headers)
                    outcome.put(_read(connection.getresponse(), target))
            except (OSError, ValueError, http.client.HTTPException) as error:
                outcome.put(ModelError("unavailable", f"cannot reach {target.netloc}: {_reason(error)}"))

    threading.Thread(target=exchange, name="model-request", daemon=True).start()
    try:
        while True:
            patience.check()
            with contextlib.suppress(queue.Empty):
                result = outcome.get(timeout=POLL_SECONDS)
                break
    finally:
        # Hanging up also tells a local server to stop generating.
        abandoned.set()
        if sock := connection.sock:
            with contextlib.suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)
    if isinstance(result, ModelError):
        raise result
    return result


def _connection(target: SplitResult, timeout: float) -> http.client.HTTPConnection:
    host = target.hostname or ""
    if target.scheme == "http":
        return http.client.HTTPConnection(host, target.port or 80, timeout=timeout)
    proxy_url = urllib.request.getproxies().get("https")
    if not proxy_url or is_loopback(target.geturl()) or urllib.request.proxy_bypass(host):
        return http.client.HTTPSConnection(host, target.port or 443, timeout=timeout)
    # Only ever a tunnel, so the proxy cannot read the text.
    proxy = urlsplit(proxy_url if "://" in proxy_url else f"http://{proxy_url}")
    connection = http.client.HTTPSConnection(proxy.hostname or "", proxy.port or 80, timeout=timeout)
    login = base64.b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
    connection.set_tunnel(host, target.port or 443, {"Proxy-Authorization": f"Basic {login}"} if proxy.username else {})
    return connection


def _read(response: http.client.HTTPResponse, target: SplitResult) -> Response | ModelError:
    if 300 <= response.status < 400:
        return ModelError("unavailable", f"{target.netloc} redirects elsewhere. Set model.url to the final address.")
    body = response.read(MAX_REPLY_BYTES + 1)
    if len(body) > MAX_REPLY_BYTES:
        return ModelError("bad_answer", "the server's reply is too long")
    wait = response.getheader("Retry-After", "")
    return Response(response.status, body, float(wait) if wait.isdecimal() else None)


def _reason(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return "its certificate is not trusted"
    return getattr(error, "strerror", None) or type(error).__name__
