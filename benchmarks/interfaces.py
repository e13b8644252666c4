"""Times each feature through each of its interfaces, start-up included.

    python -m benchmarks.interfaces [NAME]... [--list]

It prints the table of docs/speed.md. Each NAME keeps the rows that hold it, such as `audit` or
`evaluate.load`. Every figure is a fresh process. A row's floor is a process that only imports the
libraries which the feature cannot do without.
"""

import argparse
import compileall
import resource
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import skill_runner
from benchmarks.interface_rows import FLOORS, Command, Inputs, Row, execute, rows
from benchmarks.stand_in import serving

_HEAD = """\
| Feature | Interface | Floor | Its seconds | Small: seconds | Times the floor | Large input | Seconds |
|---|---|---|---|---|---|---|---|"""  # noqa: E501


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} ({self.cpu:.1f})"


def timed(command: Command) -> Timing:
    wall, cpu = time.perf_counter(), _cpu_of_children()
    execute(command)
    return Timing(time.perf_counter() - wall, _cpu_of_children() - cpu)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@cache
def floor(name: str) -> Timing:
    return timed(["-c", FLOORS[name]])


def cells(row: Row) -> list[object]:
    least, small = floor(row.floor), timed(row.command(False))
    large = [row.large, timed(row.command(True))] if row.large else ["", ""]
    return [row.floor, least, small, f"{small.cpu / least.cpu:.1f}", *large]


def main(names: list[str], only_list: bool) -> None:
    with TemporaryDirectory() as folder, serving() as base_url:
        every = {f"{r.feature} | {r.interface}": r for r in rows(Inputs(Path(folder), base_url))}
        if unknown := [name for name in names if not any(name in title for title in every)]:
            raise SystemExit(f"No row holds {unknown[0]!r}. --list names them.")
        chosen = [title for title in every if not names or any(name in title for name in names)]
        if only_list:
            return print(*chosen, sep="\n")
        compileall.compile_dir(Path(skill_runner.__file__).parent, quiet=1)  # as pip would
        # The first import reads the libraries from the disk, which no later one does.
        execute(["-c", "\n".join({FLOORS[every[title].floor] for title in chosen})])
        print(f"Wall time, with CPU time in brackets. Ratios are of CPU time.\n\n{_HEAD}")
        faults = []
        for title in chosen:
            try:
                print("|", " | ".join(map(str, [title, *cells(every[title])])), "|", flush=True)
            except subprocess.CalledProcessError as error:
                faults.append(f"{title} failed: {shlex.join(error.cmd)}\n{error.stderr[-1000:]}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true", help="only name the rows")
    given = parser.parse_args()
    main(given.names, given.list)
