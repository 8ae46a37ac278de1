"""Every setting, with its type, limits and default. config.example.toml explains them."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from goodcall.repo_names import check_rule


def _absolute(path: Path) -> Path:
    try:
        expanded = path.expanduser()
    except RuntimeError:
        raise ValueError("the path names a user that does not exist") from None
    if not expanded.is_absolute():
        raise ValueError("the path should be absolute, or start with ~/")
    return expanded


AbsolutePath = Annotated[Path, AfterValidator(_absolute)]
RepoRule = Annotated[str, AfterValidator(check_rule)]
Days = Annotated[int, Field(ge=1, le=36_500)]

RULE_KEYS = ("skip_repos", "anonymize", "plain_repos", "offline_repos")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class TranscriptSettings(Section):
    extra_roots: list[AbsolutePath] = []
    scan_seconds: float = Field(default=60, ge=0.1, le=86_400)


class CaptureSettings(Section):
    encoder: bool = True
    session_quiet_minutes: float = Field(default=30, gt=0, le=10_080)


class IndexSettings(Section):
    retention_days: Days = 365


class ReviewSettings(Section):
    candidate_days: Days = 30
    history_limit: int = Field(default=200, ge=1)


class StyleSettings(Section):
    # None leaves the choice to aria-knowledge's config, then to the default.
    lookback_days: Days | None = None
    max_sessions: int | None = Field(default=None, ge=1)
    knowledge_folder: AbsolutePath | None = None
    audit_log: AbsolutePath | None = None


class ModelSettings(Section):
    backend: Literal["none", "claude", "codex", "openai"] = "none"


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
