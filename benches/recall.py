"""Removes referenced files one at a time, and counts how many `check` reports.

    python3 benches/recall.py BINARY TREE

A file counts as referenced if `SKILL.md` has its path from the skill's folder. It works on a copy of TREE.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def main() -> None:
    binary, tree = sys.argv[1:]
    outcomes: Counter[str] = Counter()

    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(tree, Path(scratch, "tree"), symlinks=True)
        for skill_file in sorted(copy.rglob("SKILL.md")):
            skill = skill_file.parent
            for file in referenced_files(skill):
                outcomes[outcome_without(binary, skill, file, Path(scratch, "removed"))] += 1

    for outcome, count in outcomes.most_common():
        print(f"{outcome}: {count} ({count / outcomes.total():.1%})")


def referenced_files(skill: Path) -> list[Path]:
    text = (skill / "SKILL.md").read_text(errors="replace")
    files = []

    for file in sorted(skill.rglob("*")):
        # A skill's licence is named in its header, and no model opens it.
        if not file.is_file() or file.name.startswith(("SKILL.", "LICENSE")):
            continue
        path = re.escape(file.relative_to(skill).as_posix())
        if re.search(rf"(?<![\w.-]){path}(?![\w-])", text):
            files.append(file)
    return files


def outcome_without(binary: str, skill: Path, file: Path, aside: Path) -> str:
    file.rename(aside)
    run = subprocess.run([binary, "check", "--format", "json", skill], capture_output=True, check=False)
    aside.rename(file)

    severities = {
        issue["severity"]
        for issue in json.loads(run.stdout)["issues"]
        if issue["code"] == "missing-file" and file.name in issue["message"]
    }
    if "warning" in severities:
        return "warning"
    return "info" if severities else "not reported"


if __name__ == "__main__":
    main()
