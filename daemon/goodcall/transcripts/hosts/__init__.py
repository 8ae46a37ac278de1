"""One reader per host. To add a host, write a `Reader` and list it here."""

from typing import Any

from goodcall.transcripts.hosts.antigravity import AntigravityReader
from goodcall.transcripts.hosts.base import Reader
from goodcall.transcripts.hosts.claude_code import ClaudeCodeReader
from goodcall.transcripts.hosts.codex import CodexReader
from goodcall.transcripts.hosts.gemini_cli import GeminiCliReader

READERS: dict[str, type[Reader[Any]]] = {
    reader.host: reader for reader in (ClaudeCodeReader, CodexReader, AntigravityReader, GeminiCliReader)
}
