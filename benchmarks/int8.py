"""The default judge in int8 against float32, on the first reference Skill and its claims.

python -m benchmarks.int8
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from builder.judge.claims import read_groups
from skill_runner.progress import console
from skill_runner.scoring.judges import load_judge
from skill_runner.scoring.verdicts import Claim


def measure(dtype: str) -> tuple[float, float, list[float]]:
    """Seconds after loading, the peak in GB, and the margins."""
    console.quiet = True
    _, pairs = next(read_groups("skills"))
    judge = load_judge(dtype=dtype)
    judge.judge([Claim("This loads. Both models.", "It does.")])
    start = time.perf_counter()
    verdicts = judge.judge([Claim(pair.text, pair.statement) for pair in pairs])
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return (
        seconds,
        peak / (1e9 if sys.platform == "darwin" else 1e6),
        [v.margin or 0 for v in verdicts],
    )


def main() -> None:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        narrow, wide = pool.map(measure, ("int8", "float32"))
    for name, (seconds, peak, _) in (("int8", narrow), ("float32", wide)):
        print(f"{name}: {seconds:.0f} s, {peak:.1f} GB")
    ours, exact = np.array(narrow[2]), np.array(wide[2])
    print(f"int8 is {wide[0] / narrow[0]:.2f} times as fast")
    print(f"the same verdict on {((ours > 0) == (exact > 0)).sum()} of {len(ours)} claims")
    print(f"margins differ by at most {abs(ours - exact).max():.2f}")


if __name__ == "__main__":
    main()
