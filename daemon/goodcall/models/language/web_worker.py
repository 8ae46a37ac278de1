"""The child process of `web`: one request at a time through OpenAI's client, with no redirect and a bounded reply."""

import errno
import os
import ssl
import sys
import urllib.request
from collections.abc import Iterator
from urllib.parse import urlsplit

import httpx2
import openai
import truststore

from goodcall import __version__
from goodcall.models.child import serve
from goodcall.models.language.choice import is_loopback
from goodcall.models.language.exchange import MAX_REPLY_BYTES
from goodcall.models.language.web import NoResponse, Response, WebRequest, WebResult

# The library adds others, which describe this machine.
_SENT_HEADERS = ("Host", "Accept", "Authorization", "Content-Length", "Content-Type")


class _TooLongError(Exception):
    pass


class _Bounded(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        size = 0
        for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_REPLY_BYTES:
                raise _TooLongError
            yield chunk

    def close(self) -> None:
        self._stream.close()


def _handle(request: WebRequest) -> WebResult:
    server = urlsplit(request.url).netloc
    try:
        response = _exchange(request)
    except (openai.APIError, httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, _TooLongError) as error:
        return WebResult(failure=_failure(server, error))
    if 300 <= response.status_code < 400:
        message = f"{server} redirects elsewhere. Set model.url to the final address."
        return WebResult(failure=NoResponse("unavailable", message))
    wait = response.headers.get("Retry-After", "")
    body = response.content.decode(errors="replace")
    return WebResult(Response(response.status_code, body, float(wait) if wait.isdecimal() else None))


def _exchange(request: WebRequest) -> httpx2.Response:
    http = httpx2.Client(
        verify=_system_certificates() if request.url.lower().startswith("https:") else False,
        proxy=_proxy_for(request.url),
        trust_env=False,
        follow_redirects=False,
        event_hooks={"request": [_trim_headers], "response": [_bound]},
    )
    login = f"Bearer {request.key}" if request.key else openai.omit
    options: openai.RequestOptions = {"headers": {"Authorization": login}}
    # The parent keeps the deadline, and decides on retries.
    with openai.OpenAI(base_url=request.url, api_key="unused", http_client=http, max_retries=0, timeout=None) as client:
        try:
            if request.body is None:
                return client.get(request.path, cast_to=httpx2.Response, options=options)
            return client.post(request.path, cast_to=httpx2.Response, body=request.body, options=options)
        except openai.APIStatusError as error:
            return error.response


def _system_certificates() -> ssl.SSLContext:
    """Trusts what the system does. Python's own macOS installer brings no certificates."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_default_verify_paths()  # SSL_CERT_FILE
    return context


def _proxy_for(url: str) -> str | None:
    """Returns a proxy only for HTTPS, where it is a tunnel and cannot read the text."""
    target, proxy = urlsplit(url), urllib.request.getproxies().get("https")
    if not proxy or target.scheme != "https" or is_loopback(url) or urllib.request.proxy_bypass(target.hostname or ""):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _trim_headers(request: httpx2.Request) -> None:
    kept = {name: request.headers[name] for name in _SENT_HEADERS if name in request.headers}
    request.headers = httpx2.Headers(kept | {"User-Agent": f"goodcall/{__version__}", "Accept-Encoding": "identity"})


def _bound(response: httpx2.Response) -> None:
    response.headers.pop("Content-Encoding", None)  # unpacking would get round the limit
    assert isinstance(response.stream, httpx2.SyncByteStream)
    response.stream = _Bounded(response.stream)


def _failure(server: str, error: BaseException) -> NoResponse:
    while not isinstance(error, OSError | _TooLongError) and (cause := error.__cause__ or error.__context__):
        error = cause
    if isinstance(error, _TooLongError):
        return NoResponse("bad_answer", "the server's reply is too long")
    reason = getattr(error, "strerror", None) or type(error).__name__
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = "its certificate is not trusted"
    elif sys.platform == "darwin" and getattr(error, "errno", None) == errno.EHOSTUNREACH:
        reason += ". macOS keeps a service off the local network: see Privacy & Security, Local Network"
    return NoResponse("unavailable", f"cannot reach {server}: {reason}")


if __name__ == "__main__":
    for variable in [name for name in os.environ if name.startswith("OPENAI_")]:
        del os.environ[variable]  # the library would take keys and headers from these
    serve(_handle, WebRequest)
