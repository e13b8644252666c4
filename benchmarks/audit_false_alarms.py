"""How many published Skills the audit flags, and how long a folder of them takes.

python -m benchmarks.audit_false_alarms SKILLS... [--history PATH]
"""

import argparse
import resource
import time
from pathlib import Path

import skill_runner

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("skills", type=Path, nargs="+")
    parser.add_argument("--history", type=Path, help="chats that the Skills were not made from")
    given, start = parser.parse_args(), time.perf_counter()
    skills = skill_runner.audit_skills(given.skills, history=given.history).skills
    for skill in skills:
        if skill.findings or skill.errors:
            print(skill.path, *skill.errors, *(repr(each.text) for each in skill.findings[:3]))
    for status in ("findings", "partly checked", "error"):
        print(f"{status}: {sum(each.status == status for each in skills)} of {len(skills)}")
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{time.perf_counter() - start:.0f} s, {memory:.1f} GiB")
