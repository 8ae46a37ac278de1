"""Where the sentence encoder's files are, and their one download."""

import hashlib
import importlib.util
import os
from pathlib import Path

from goodcall.errors import GoodcallError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENIZER = "tokenizer.json"
GRAPH = "onnx/model_quantized.onnx"
SHA256 = {
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    GRAPH: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
NO_RUNTIME = (
    "the sentence encoder needs onnxruntime, which is not installed "
    "(it has no build for Python 3.15, musl, or Python 3.14 on an Intel Mac or macOS 13)"
)


class EncoderError(GoodcallError):
    code = "encoder"


def encoder_folder() -> Path:
    """The encoder's place in the Hugging Face cache, worked out here because that library is slow to import."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or Path(home, "hub")
    root = Path(os.path.expandvars(cache)).expanduser()
    return root / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots" / REVISION


def runtime_installed() -> bool:
    return importlib.util.find_spec("onnxruntime") is not None


def encoder_stamp() -> tuple[int, ...] | None:
    """A value that changes when the files do, or None while one is missing or nothing can run them."""
    try:
        stats = [(encoder_folder() / name).stat() for name in SHA256]
    except OSError:
        return None
    if not runtime_installed():
        return None
    return tuple(number for stat in stats for number in (stat.st_size, stat.st_mtime_ns))


def encoder_present() -> bool:
    return encoder_stamp() is not None


def read_verified(name: str) -> bytes:
    """The bytes of one file, if they are those that the detector was trained with."""
    path = encoder_folder() / name
    try:
        content = path.read_bytes()
    except OSError as error:
        raise EncoderError(f"Cannot read {path}: {error.strerror}. Run `goodcall setup` to fetch it.") from error
    if hashlib.sha256(content).hexdigest() != SHA256[name]:
        raise EncoderError(f"{path} has the wrong checksum. Run `goodcall setup` to fetch it again.")
    return content


def fetch_encoder(progress: bool) -> None:
    """Download the files that are missing or damaged. With all of them sound, the network is not touched."""
    for name in SHA256:
        if not _sound(name):
            _download(name, progress)
            if not _sound(name):
                (encoder_folder() / name).unlink(missing_ok=True)
                raise EncoderError(f"The download of {name} from {REPOSITORY} has the wrong checksum.")


def _sound(name: str) -> bool:
    try:
        read_verified(name)
    except EncoderError:
        return False
    return True


def _download(name: str, progress: bool) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library is imported
    import huggingface_hub
    from huggingface_hub import constants, utils

    failed = f"Could not download the sentence encoder {REPOSITORY}"
    if constants.HF_HUB_OFFLINE:
        raise EncoderError(f"{failed}: HF_HUB_OFFLINE is set.")
    utils.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    if not progress:
        utils.disable_progress_bars()  # type: ignore[attr-defined]
    try:
        # The download itself retries for a long while, so one plain request first tells whether the hub is there.
        huggingface_hub.get_hf_file_metadata(
            huggingface_hub.hf_hub_url(REPOSITORY, name, revision=REVISION), token=False, timeout=10
        )
        huggingface_hub.hf_hub_download(
            REPOSITORY,
            name,
            revision=REVISION,
            cache_dir=encoder_folder().parents[2],
            force_download=(encoder_folder() / name).exists(),
            token=False,
        )
    except Exception as error:  # the library's errors come from whichever HTTP client its release uses
        cause = str(error).strip().partition("\n")[0]
        raise EncoderError(f"{failed}: {type(error).__name__}: {cause}") from error
