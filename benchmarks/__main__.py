"""Runs the real command and daemon in scratch home folders, on input that it makes itself."""

import argparse
import os
import platform
import shlex
from pathlib import Path

from benchmarks.measures import MEASURES, Scale
from benchmarks.rig import scratch_rig


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"any of {', '.join(MEASURES)}; default: all")
    parser.add_argument("--megabytes", type=float, default=250, help="the input's size; `indexing` writes 11 times it")
    parser.add_argument("--folder", type=Path, help="measure `turns` on these transcripts instead")
    parser.add_argument("--homes", type=Path, help="for `first_index`: a folder of home folders, indexed as one")
    parser.add_argument("--baseline", type=shlex.split, default=(), help="for `first_index`: another release's command")
    args = parser.parse_args()
    if unknown := set(args.measures) - MEASURES.keys():
        parser.error(f"no such measure: {', '.join(sorted(unknown))}")
    if args.homes and not args.homes.is_dir():
        parser.error(f"--homes: {args.homes} is not a folder")
    scale = Scale(args.megabytes, args.folder.resolve() if args.folder else None, args.homes, args.baseline)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in args.measures or MEASURES:
        print(f"\n{name}: {MEASURES[name].__doc__}", flush=True)
        with scratch_rig() as rig:
            for figure, value in MEASURES[name](rig, scale).items():
                if value is not None:
                    print(f"  {figure:48}{f'{value:,.2f}' if isinstance(value, float) else value:>10}", flush=True)


main()
