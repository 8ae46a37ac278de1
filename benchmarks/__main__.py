"""Runs the real command and daemon in scratch home folders, on input that it makes itself."""

import argparse
import os
import platform
import shlex
import time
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
    parser.add_argument("--quick", action="store_true", help="a hundredth of each size and wait, to see that all works")
    args = parser.parse_args()
    if unknown := set(args.measures) - MEASURES.keys():
        parser.error(f"no such measure: {', '.join(sorted(unknown))}")
    if args.homes and not args.homes.is_dir():
        parser.error(f"--homes: {args.homes} is not a folder")
    share = 0.01 if args.quick else 1
    scale = Scale(args.megabytes * share, args.folder and args.folder.resolve(), args.homes, args.baseline, share)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in args.measures or MEASURES:
        print(f"\n{name}: {MEASURES[name].__doc__}", flush=True)
        start = time.perf_counter()
        with scratch_rig() as rig:
            for figure, value in MEASURES[name](rig, scale).items():
                if value is not None:
                    print(f"  {figure:48}{f'{value:,.2f}' if isinstance(value, float) else value:>10}", flush=True)
        print(f"  (took {time.perf_counter() - start:.0f} s)", flush=True)


main()
