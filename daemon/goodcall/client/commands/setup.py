"""Setting goodcall up, checking it and removing it."""

import argparse
from functools import partial

from goodcall.client.parser import add_json_flag, build_parser, command
from goodcall.console.output import report
from goodcall.errors import EXIT_FAILED, EXIT_OK

_MARKS = {"ok": "✓", "note": "·", "problem": "✗"}


def _setup_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--yes", "-y", action="store_true", help="agree, with the default paths, and no model without --model"
    )
    parser.add_argument("--no-service", action="store_true", help="start nothing")
    parser.add_argument(
        "--model",
        metavar="NAME",
        help="use this model in the background: claude[:MODEL], codex[:MODEL], ollama:MODEL, lms:MODEL, llama-server "
        "or none. Calls through claude or codex draw on your plan, and the vendor's terms apply",
    )
    add_json_flag(parser)


@command("setup", _setup_arguments)
def setup_command(args: argparse.Namespace) -> int:
    """Give consent, choose what to skip, and start capturing.

    Safe to repeat: it then only fetches what is missing and restarts the service.
    """
    from goodcall.admin.service.reporting import run_and_report
    from goodcall.admin.setup.flow import set_up

    action = partial(set_up, take_defaults=args.yes, start=not args.no_service, model=args.model)
    return run_and_report(action, as_json=args.json)


def _doctor_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--repair", action="store_true", help="set torn lines aside, write lost lines again, and restrict permissions"
    )
    add_json_flag(parser)


@command("doctor", _doctor_arguments)
def doctor_command(args: argparse.Namespace) -> int:
    """Find what is wrong, and say how to fix it.

    Checks the config, permissions, roots, hosts, service, model, hooks and stores.
    Changes nothing without --repair, and calls no model. Exits with 1 if it finds a problem.
    """
    from goodcall.admin.doctor.checkup import checkup

    status = EXIT_OK
    for check, finding in checkup(repair=args.repair):
        text = f"{_MARKS[finding.level]} {check:12}{finding.message}" + (
            f"\n{'':14}→ {finding.fix}" if finding.fix else ""
        )
        result = {"check": check, "level": finding.level, "message": finding.message, "fix": finding.fix}
        report(result, text, as_json=args.json)
        status = EXIT_FAILED if finding.level == "problem" else status
    return status


@command("uninstall", add_json_flag)
def uninstall_command(args: argparse.Namespace) -> int:
    """Remove the service and integrations. Your data is kept."""
    from goodcall.admin.uninstall import uninstall_all

    return uninstall_all(as_json=args.json)


def _completion_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


@command("completion", _completion_arguments)
def completion_command(args: argparse.Namespace) -> int:
    """Print a shell completion script.

    goodcall completion bash > ~/.local/share/bash-completion/completions/goodcall
    goodcall completion zsh > "${fpath[1]}/_goodcall"
    goodcall completion fish > ~/.config/fish/completions/goodcall.fish
    """
    import shtab

    print(shtab.complete(build_parser(), args.shell))
    return EXIT_OK
