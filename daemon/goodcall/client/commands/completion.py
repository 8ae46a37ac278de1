"""Print a shell completion script.

goodcall completion bash > ~/.local/share/bash-completion/completions/goodcall
goodcall completion zsh > "${fpath[1]}/_goodcall"
goodcall completion fish > ~/.config/fish/completions/goodcall.fish
"""

import argparse

from goodcall.client.parser import build_parser
from goodcall.errors import EXIT_OK


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def run(args: argparse.Namespace) -> int:
    import shtab

    print(shtab.complete(build_parser(), args.shell))
    return EXIT_OK
