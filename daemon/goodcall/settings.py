"""Every setting, with its type, limits and default. config.example.toml explains them."""

import re
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from goodcall import hosts
from goodcall.repo_names import check_rule


def _absolute(path: Path) -> Path:
    try:
        expanded = path.expanduser()
    except RuntimeError:
        raise ValueError("the path names a user that does not exist") from None
    if not expanded.is_absolute():
        raise ValueError("the path should be absolute, or start with ~/")
    return expanded


def _base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or not (url.isascii() and url.isprintable()) or " " in url:
        raise ValueError("should be an address such as http://127.0.0.1:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError("should hold no login, query or fragment; a key goes in the file that api_key_file names")
    return url.rstrip("/").removesuffix("/chat/completions") + ("" if parts.path.strip("/") else "/v1")


def _known_host(name: str) -> str:
    if name not in hosts.HOSTS:
        raise ValueError(f"should be one of: {', '.join(hosts.HOSTS)}")
    return name


def _matching(pattern: str, expected: str) -> AfterValidator:
    """Checks a text's form. Pydantic's own check would show the user the regex."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {expected}")
        return text

    return AfterValidator(check)


ModelName = Annotated[
    str, _matching(r"[^\s-][^\x00-\x1f\x7f]{0,299}", "a model's name, such as sonnet; leave it out for the default")
]
VariableName = Annotated[
    str, _matching(r"[A-Za-z_][A-Za-z0-9_]*", "the name of a variable, such as OPENAI_API_KEY, with no $ and no key")
]
AbsolutePath = Annotated[Path, AfterValidator(_absolute)]
RepoRule = Annotated[str, AfterValidator(check_rule)]
Days = Annotated[int, Field(ge=1, le=36_500)]

Host = Annotated[str, AfterValidator(_known_host)]

HOSTS = tuple(hosts.HOSTS)
RULE_KEYS = ("skip_repos", "anonymize", "plain_repos", "offline_repos")


class SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class TranscriptSettings(SettingsTable):
    extra_roots: list[AbsolutePath] = []
    scan_seconds: float = Field(default=60, ge=0.1, le=86_400)

    @property
    def extra_folders(self) -> list[str]:
        return [str(root) for root in self.extra_roots]


class CaptureSettings(SettingsTable):
    encoder: bool = True
    session_quiet_minutes: float = Field(default=30, gt=0, le=10_080)


class IndexSettings(SettingsTable):
    retention_days: Days = 365


class ReviewSettings(SettingsTable):
    candidate_days: Days = 30
    history_limit: int = Field(default=200, ge=1)


class StyleSettings(SettingsTable):
    # None leaves the choice to aria-knowledge's config, then to the default.
    lookback_days: Days | None = None
    max_sessions: int | None = Field(default=None, ge=1)
    knowledge_folder: AbsolutePath | None = None
    audit_log: AbsolutePath | None = None


class ModelSettings(SettingsTable):
    backend: Literal["none", "claude", "codex", "openai"] = "none"
    name: ModelName | None = None
    program: AbsolutePath | None = None
    url: Annotated[str, AfterValidator(_base_url)] | None = None
    api_key_file: AbsolutePath | None = None
    api_key_variable: VariableName | None = None
    hosts: list[Host] | None = None
    recipient: str | None = None
    review_first: bool = False
    daily_calls: int = Field(default=100, ge=0)
    daily_tokens: int = Field(default=500_000, ge=0)
    batch_turns: int = Field(default=12, ge=1, le=20)
    batch_wait_seconds: float = Field(default=1800, ge=0, le=86_400)
    timeout_seconds: float = Field(default=240, gt=0, le=3600)
    retry_seconds: float = Field(default=60, gt=0, le=3600)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="GOODCALL_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid", frozen=True
    )

    # Checked here; read through `locations`, which the client can load without pydantic.
    store: AbsolutePath | None = None
    sidecar: AbsolutePath | None = None

    skip_repos: list[RepoRule] = []
    anonymize: list[RepoRule] = []
    plain_repos: list[RepoRule] = []
    offline_repos: list[RepoRule] = []
    never_mention: list[str] = []

    transcripts: TranscriptSettings = TranscriptSettings()
    capture: CaptureSettings = CaptureSettings()
    index: IndexSettings = IndexSettings()
    review: ReviewSettings = ReviewSettings()
    style: StyleSettings = StyleSettings()
    model: ModelSettings = ModelSettings()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """The environment wins over the files, which arrive as keyword arguments."""
        return env_settings, init_settings
