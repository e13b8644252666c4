"""Checks splits/, and exits non-zero with each row at fault."""

import argparse
import sys
from pathlib import Path

from builder.release import ROOT
from builder.validation import faults

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "splits")
    folder = parser.parse_args().folder
    if found := faults(folder):
        sys.exit("\n".join(found))
    print(f"{folder} is valid.")
