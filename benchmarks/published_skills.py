"""Fetches published Skills, and divides them into those to train on and those to report on.

    python -m benchmarks.published_skills FOLDER

It needs pip and npm, installs nothing and runs no package's code. FOLDER gets `train` and `test`.
"""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PACKAGES = """
    bmad-method@6.12.0 claude-flow@3.43.0 ecc-universal@2.0.0 oh-my-claude-sisyphus@5.5.0
    oh-my-codex-cli@1.5.0 specweave@1.0.593 abvx-agent-skills==0.16.1 adclaw==1.0.33
    agent-toolkit-cli==1.9.0 archharness==1.1.0 bitranox-skills==10.3.7
    claude-full-stack-skills==0.3.0 clawbio==0.7.1 holoviz-skills==2026.10.13
    mega-mind-orchestrator==0.4.0 panmetis==0.1.6 sellersprite-cli==0.1.22 skillforge-agent==1.0.1
"""
MOST_OF_A_PACKAGE = 40  # in each half


def unpack(package: str, folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    fetch = ["npm", "pack", "--silent"] if "@" in package else [*pip, "--ignore-requires-python"]
    subprocess.run([*fetch, package], cwd=folder, check=True, capture_output=True)
    [archive] = folder.iterdir()
    if archive.suffix == ".whl":
        shutil.unpack_archive(archive, folder, "zip")
    else:
        shutil.unpack_archive(archive, folder, filter="data")


def number(skill: Path) -> int:
    return int(hashlib.sha256(skill.name.lower().encode()).hexdigest(), 16)


def main(out: Path) -> None:
    """An odd hash of its name holds a Skill out. Of repeated names or texts, the first is kept."""
    seen: set[str | bytes] = set()
    for package in PACKAGES.split():
        with TemporaryDirectory() as folder:
            unpack(package, Path(folder))
            skills = []
            for main_file in sorted(Path(folder).rglob("SKILL.md")):
                marks: set[str | bytes] = {main_file.parent.name.lower(), main_file.read_bytes()}
                skills += [] if marks & seen else [main_file.parent]
                seen |= marks
            for parity, half in enumerate(("train", "test")):
                own = sorted((each for each in skills if number(each) % 2 == parity), key=number)
                for skill in own[:MOST_OF_A_PACKAGE]:
                    shutil.copytree(skill, out / half / skill.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
