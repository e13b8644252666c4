"""How many published Skills the audit flags, alone and against histories that are not theirs.

python -m benchmarks.audit_false_alarms SKILLS... [--history PATH]... [--user NAME] [--judge SPEC]
"""

import argparse
from pathlib import Path

from skill_runner.audit.run import Checks, run_audit
from skill_runner.progress import console

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("skills", type=Path, nargs="+")
    parser.add_argument("--history", type=Path, action="append", default=[])
    parser.add_argument("--user")
    parser.add_argument("--judge", default="nli")
    given = parser.parse_args()
    console.quiet = True
    for history in ([], *([path] for path in given.history)):
        skills = run_audit(given.skills, Checks(history, user=given.user, judge=given.judge)).skills
        flagged = [skill for skill in skills if skill.findings or skill.errors]
        print(f"{history[0] if history else 'alone'}: {len(flagged)} of {len(skills)} flagged")
        for skill in flagged:
            print(" ", skill.path, *skill.errors, *(each.text for each in skill.findings[:3]))
