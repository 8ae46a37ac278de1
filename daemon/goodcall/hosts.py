"""The table of hosts: the coding agents whose transcripts are read, and where each keeps its files.

To add one, write its readers in a file under transcripts/hosts/, and add a row here. Paths are written as in a shell:
`~` is the home folder, and `${NAME:-default}` an environment variable. A path whose `${NAME}` is not set is left out.
"""

import os
import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}$]*))?\}")


class Spot(NamedTuple):
    """A folder that a host writes transcripts to."""

    folder: str
    files: tuple[str, ...] = ()  # globs; where there are any, nothing else in the folder is looked at
    is_file: bool = False  # `folder` names the one transcript instead
    setting: str | None = None  # `folder` names a JSON file instead, and this key of it names the folder


class Host(NamedTuple):
    name: str  # in the config, the ledger and the sidecar, so it never changes
    title: str
    readers: tuple[str, ...]  # classes in the file of transcripts/hosts/ that is named after the host
    transcripts: tuple[Spot, ...]
    elsewhere: tuple[str, ...] = ()  # globs of folders that `doctor` offers to add
    rules: tuple[str, ...] = ()  # the personal rules file: the first of these that exists, or else the last
    mcp: tuple[str, ...] = ()  # the file that lists the user's MCP servers, with its other possible places
    coarse_times: bool = False  # its times may be only to the minute


_APPS = "~/Library/Application Support" if sys.platform == "darwin" else "${XDG_CONFIG_HOME:-~/.config}"
_CLAUDE = "${CLAUDE_CONFIG_DIR:-~/.claude}"
_CODEX = "${CODEX_HOME:-~/.codex}"
_GEMINI = "${GEMINI_CLI_HOME:-~}/.gemini"
_COPILOT = "${COPILOT_HOME:-~/.copilot}"
_OPENCODE = "${XDG_DATA_HOME:-~/.local/share}/opencode"
_OPENCODE_CONFIG = "${XDG_CONFIG_HOME:-~/.config}/opencode"
_CURSOR_FILES = ("*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*.jsonl", "*/agent-transcripts/*.txt")
_VS_CODES = tuple(f"{_APPS}/{app}/User" for app in ("Code", "Code - Insiders", "VSCodium"))
_QWEN = "${QWEN_HOME:-~/.qwen}"
_CLINE = "${CLINE_DIR:-~/.cline}"
_CLINE_SESSIONS = (f"{_CLINE}/data/sessions", "${CLINE_DATA_DIR}/sessions", "${CLINE_SESSION_DATA_DIR}")
_DROID = "${FACTORY_HOME_OVERRIDE:-~}/.factory"

PI_FOLDER = "${PI_CODING_AGENT_DIR:-~/.pi/agent}"
CURSOR_FOLDERS = ("~/.cursor", "${CURSOR_CONFIG_DIR}", "${CURSOR_DATA_DIR}")

_TABLE = (
    Host(
        "claude-code",
        "Claude Code",
        ("ClaudeCodeReader",),
        (Spot(f"{_CLAUDE}/projects"),),
        elsewhere=(
            "~/.claude*/projects",
            "${XDG_CONFIG_HOME:-~/.config}/claude*/projects",
            f"{_APPS}/Claude/local-agent-mode-sessions/*/*/*/.claude/projects",
        ),
        rules=(f"{_CLAUDE}/CLAUDE.md",),
        mcp=("${CLAUDE_CONFIG_DIR:-~}/.claude.json",),
    ),
    Host(
        "codex",
        "Codex",
        ("CodexReader",),
        (Spot(f"{_CODEX}/sessions"), Spot(f"{_CODEX}/archived_sessions")),
        elsewhere=("~/.codex*/sessions", "~/.codex*/archived_sessions", "~/.config/codex/sessions"),
        rules=(f"{_CODEX}/AGENTS.override.md", f"{_CODEX}/AGENTS.md"),
        mcp=(f"{_CODEX}/config.toml",),
    ),
    Host(
        "gemini-cli",
        "Gemini CLI",
        ("GeminiCliReader",),
        (Spot(f"{_GEMINI}/tmp"),),
        elsewhere=("~/.gemini/tmp",),
        rules=(f"{_GEMINI}/GEMINI.md",),
    ),
    Host(
        "antigravity",
        "Antigravity",
        ("AntigravityReader",),
        # The last is where plugins ported from Claude Code expect transcripts. Their content tells their format.
        tuple(
            Spot(f"~/.gemini/antigravity{place}") for place in ("/brain", "-ide/brain", "-cli/brain", "/transcripts")
        ),
        rules=(f"{_GEMINI}/GEMINI.md",),
    ),
    Host(
        "copilot-cli",
        "Copilot CLI",
        ("CopilotCliReader",),
        (Spot(f"{_COPILOT}/session-state", ("*/events.jsonl", "*.jsonl")),),
        elsewhere=("~/.copilot*/session-state", "${XDG_CONFIG_HOME:-~/.config}/.copilot/session-state"),
        rules=(f"{_COPILOT}/instructions/goodcall.instructions.md",),
        mcp=(f"{_COPILOT}/mcp-config.json",),
    ),
    Host(
        "opencode",
        "OpenCode",
        ("OpenCodeDatabase", "OpenCodeFiles"),
        (
            Spot(_OPENCODE, ("opencode*.db",)),
            Spot("${OPENCODE_DB}", is_file=True),
            Spot(f"{_OPENCODE}/storage/session", ("*/ses_*.json",)),
        ),
        rules=(f"{_OPENCODE_CONFIG}/AGENTS.md",),
        mcp=(f"{_OPENCODE_CONFIG}/opencode.json", f"{_OPENCODE_CONFIG}/opencode.jsonc"),
    ),
    Host(
        "pi",
        "Pi",
        ("PiReader",),
        (
            Spot(f"{PI_FOLDER}/sessions"),
            Spot("${PI_CODING_AGENT_SESSION_DIR}"),
            Spot(f"{PI_FOLDER}/settings.json", setting="sessionDir"),
        ),
        elsewhere=("~/.pi/agent*/sessions",),
        rules=(f"{PI_FOLDER}/AGENTS.md",),
        mcp=(f"{PI_FOLDER}/mcp.json",),
    ),
    Host(
        "cursor",
        "Cursor",
        ("CursorTranscript", "CursorDatabase"),
        (
            *(Spot(f"{folder}/projects", _CURSOR_FILES) for folder in CURSOR_FOLDERS),
            Spot(f"{_APPS}/Cursor/User/globalStorage", ("state.vscdb",)),
        ),
        mcp=("~/.cursor/mcp.json",),
        coarse_times=True,
    ),
    Host(
        "vscode-chat",
        "VS Code's Copilot Chat",
        ("VsCodeChat",),
        (
            *(Spot(f"{user}/workspaceStorage", ("*/chatSessions/*.json*",)) for user in _VS_CODES),
            *(Spot(f"{user}/globalStorage/emptyWindowChatSessions", ("*.json*",)) for user in _VS_CODES),
        ),
        elsewhere=("~/.vscode-server*/data/User/workspaceStorage", f"{_APPS}/Code - OSS/User/workspaceStorage"),
        rules=(f"{_VS_CODES[0]}/prompts/goodcall.instructions.md",),
        mcp=tuple(f"{user}/mcp.json" for user in _VS_CODES),
    ),
    Host(
        "qwen-code",
        "Qwen Code",
        ("QwenCodeReader",),
        tuple(Spot(f"{folder}/projects", ("*/chats/*.jsonl",)) for folder in (_QWEN, "${QWEN_RUNTIME_DIR}")),
        rules=(f"{_QWEN}/QWEN.md",),
        mcp=(f"{_QWEN}/settings.json",),
    ),
    Host(
        "cline",
        "Cline",
        ("ClineCli", "ClineExtension"),
        (
            *(Spot(folder, ("*/*.messages.json",)) for folder in _CLINE_SESSIONS),
            *(
                Spot(f"{user}/globalStorage/saoudrizwan.claude-dev/tasks", ("*/ui_messages.json",))
                for user in (*_VS_CODES, f"{_APPS}/Cursor/User")
            ),
        ),
        rules=(f"{_CLINE}/rules/goodcall.md",),
        mcp=(f"{_CLINE}/data/settings/cline_mcp_settings.json",),
    ),
    Host(
        "droid",
        "Droid",
        ("DroidReader",),
        (Spot(f"{_DROID}/sessions"),),
        rules=(f"{_DROID}/AGENTS.md",),
        mcp=(f"{_DROID}/mcp.json",),
    ),
)

HOSTS: dict[str, Host] = {host.name: host for host in _TABLE}

HOST_VARIABLES: tuple[str, ...] = tuple(dict.fromkeys(found[1] for found in _VARIABLE.finditer(repr(_TABLE))))
"""The environment variables that move a host's files."""


def expand(template: str, home: str, environ: Mapping[str, str]) -> str | None:
    """The path that `template` stands for. None if it needs a variable that is not set."""
    if any(found[2] is None and not environ.get(found[1]) for found in _VARIABLE.finditer(template)):
        return None
    return in_home(_VARIABLE.sub(lambda found: environ.get(found[1]) or found[2], template), home)


def in_home(path: str, home: str) -> str:
    """`path`, with a leading `~` replaced."""
    return home + path[1:] if path == "~" or path.startswith("~/") else path


def mcp_file(host: Host, home: str, environ: Mapping[str, str]) -> str:
    """The first of the host's MCP files that exists, or else whose folder does, or else the first."""
    files = [file for template in host.mcp if (file := expand(template, home, environ))]
    return max(files, key=lambda file: (os.path.isfile(file), os.path.isdir(os.path.dirname(file))))


def rules_file(host: Host, home: str, environ: Mapping[str, str]) -> str | None:
    """The file of personal rules that `host` loads into every session, whether or not it exists yet."""
    files = [file for template in host.rules if (file := expand(template, home, environ))]
    return next(filter(os.path.isfile, files), files[-1]) if files else None
