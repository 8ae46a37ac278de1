"""The commands. Each is a function in the module that this table names, and its docstring is its help:

    @command("show", _show_arguments)
    def show_command(args: argparse.Namespace) -> int: ...

`goodcall --help` imports every module, so each keeps its heavy imports inside functions.
"""

# In the order of `goodcall --help`: a heading, and each command's module.
GROUPS = {
    "Every day": {
        "status": "daemon",
        "review": "review",
        "search": "search",
        "log": "evidence",
        "show": "evidence",
        "brief": "evidence",
    },
    "Your evidence": {
        "export": "evidence",
        "queue": "review",
        "mark": "review",
        "sweep": "review",
        "watch": "daemon",
    },
    "Your working style": {
        "audit": "audit",
        "rules": "audit",
        "gist": "gist",
    },
    "Privacy": {
        "pause": "daemon",
        "resume": "daemon",
        "repos": "privacy",
        "forget": "privacy",
        "backup": "transfer",
        "restore": "transfer",
    },
    "Agents and models": {
        "hosts": "hosts",
        "integrate": "agents",
        "model": "model",
        "word": "model",
    },
    "Setting up": {
        "setup": "setup",
        "doctor": "setup",
        "completion": "setup",
        "uninstall": "setup",
    },
    "The daemon": {
        "start": "daemon",
        "stop": "daemon",
        "restart": "daemon",
        "service": "daemon",
        "run": "daemon",
        "logs": "daemon",
    },
    "Dry runs": {
        "turns": "transcripts",
        "scan": "transcripts",
    },
    "Run by your agent": {
        "mcp": "agents",
        "relay": "agents",
        "hook": "agents",
    },
}
MODULES = {name: module for group in GROUPS.values() for name, module in group.items()}
