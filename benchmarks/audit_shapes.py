"""How the audit's time grows with inputs of awkward shapes. In step, it grows four times.

python -m benchmarks.audit_shapes [SIZE]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from stdnum import luhn

import skill_runner


def card(number: int) -> str:
    digits = f"4539{number * 7_919_113 % 10**11:011}"
    return digits + luhn.calc_check_digit(digits)


def pasted(size: int) -> str:
    line = "Please sort ledger {} by settlement date and drop its duplicated vouchers.\n\n"
    return "".join(map(line.format, range(size)))


# Each gives a Skill, and its history.
SHAPES: dict[str, Callable[[int], tuple[str, str]]] = {
    "identifiers": lambda size: ("\n".join(f"- Card {card(n + 1)}" for n in range(size)), ""),
    "pasted messages": lambda size: (pasted(size), pasted(size)),
    "one wide row": lambda size: ("|".join(f" cell {n} " for n in range(4 * size)).join("||"), ""),
}


def seconds(skill: str, history: str) -> float:
    with TemporaryDirectory() as folder:
        main, notes, out = (Path(folder, name) for name in ("SKILL.md", "notes.txt", "out"))
        main.write_text(skill, "utf-8")
        notes.write_text(history, "utf-8")
        start = time.perf_counter()
        skill_runner.audit_skills(main, history=notes if history else None, fix=out)
        return time.perf_counter() - start


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 500
    seconds("Ask Ottoline Brandvold, who has lupus.", "Hello")  # loads the models
    for name, shape in SHAPES.items():
        small, large = seconds(*shape(size)), seconds(*shape(4 * size))
        print(
            f"{name}: {small:.1f} s, then {large:.1f} s, or {large / small:.1f} times", flush=True
        )
