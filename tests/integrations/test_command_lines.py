"""`refused-command` against the real argparse, click, Typer and `parseArgs`.

COMMANDS and SEED in the environment give a longer or another run. Only the scripts made here are run.
"""

import contextlib
import io
import json
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from command_lines import commands, interfaces, sources
from support import BINARY

COMMANDS = int(os.environ.get("COMMANDS", "1000"))
SEED = int(os.environ.get("SEED", "1"))
COMMANDS_PER_SCRIPT = 20

HEADER = "---\nname: demo\ndescription: Converts lengths. Use when asked to convert one.\n---\n\n"
WRITERS = {
    "argparse": sources.argparse_source,
    "click": sources.click_source,
    "typer": sources.typer_source,
    "node": sources.node_source,
}
ASK_NODE = """
const trials = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const takes = ([settings, args]) => {
  try { return Boolean(require('util').parseArgs({ ...settings, args })); } catch { return false; }
};
console.log(JSON.stringify(trials.map(takes)));
"""


@pytest.mark.parametrize("library", WRITERS)
def test_verdicts_agree_with_the_library(library, tmp_path):
    rng = random.Random(SEED)
    scripts = [interfaces.command(rng, library) for _ in range(COMMANDS // COMMANDS_PER_SCRIPT)]
    trials = [(script, commands.words(rng, script)) for script in scripts for _ in range(COMMANDS_PER_SCRIPT)]

    taken = taken_by_node(trials) if library == "node" else [takes(library, *trial) for trial in trials]
    flagged = flagged_by_skill_lint(library, trials, tmp_path / "demo")

    false = [trials[index] for index in flagged if taken[index]]
    missed = [trial for index, trial in enumerate(trials) if not taken[index] and index not in flagged]
    refused = taken.count(False)
    print(f"{library}: {len(trials)} commands, {refused} refused, {len(missed)} missed, {len(false)} false")

    assert 0.2 < refused / len(trials) < 0.8
    assert not false, describe(library, false)
    assert len(missed) <= 0.02 * refused, describe(library, missed)


def takes(library, script, words):
    argv, sys.argv = sys.argv, ["script.py", *words]
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            exec(WRITERS[library](script), {"__name__": "__main__"})
    except SystemExit as end:
        return not end.code
    finally:
        sys.argv = argv
    return True


def taken_by_node(trials):
    question = json.dumps([(sources.node_settings(script), words) for script, words in trials])
    answer = subprocess.run(["node", "-e", ASK_NODE], input=question, text=True, capture_output=True, check=True)
    return json.loads(answer.stdout)


def flagged_by_skill_lint(library, trials, skill: Path):
    """The indexes of the trials that get a finding. Each command has a line of its own."""
    runner, extension = ("node", "mjs") if library == "node" else ("python3", "py")
    (skill / "scripts").mkdir(parents=True)

    lines = []
    for index, (script, words) in enumerate(trials):
        path = f"scripts/tool{index // COMMANDS_PER_SCRIPT}.{extension}"
        (skill / path).write_text(WRITERS[library](script))
        lines.append(shlex.join([runner, path, *words]))

    # A skill that states Python 3.13 is judged by the argparse of its later releases.
    version = "{}.{}".format(*sys.version_info)
    start = f"{HEADER}Needs Python {version}.\n\n```bash\n"
    (skill / "SKILL.md").write_text(start + "\n".join(lines) + "\n```\n")

    report = subprocess.run([BINARY, "check", "--format", "json", skill], capture_output=True)
    issues = json.loads(report.stdout)["issues"]
    return {issue["line"] - start.count("\n") - 1 for issue in issues if issue["code"] == "refused-command"}


def describe(library, trials):
    shortest = sorted(trials, key=lambda trial: len(WRITERS[library](trial[0])) + 20 * len(trial[1]))
    return "\n\n".join(f"{WRITERS[library](script)}$ {shlex.join(words)}" for script, words in shortest[:4])
