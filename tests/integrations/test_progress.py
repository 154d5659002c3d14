"""A long run shows its progress on a terminal, and nowhere else."""

import os
import pty
import subprocess
from contextlib import suppress
from pathlib import Path

from support import BINARY, GOOD, run, write, write_skill

CLEAR_LINE = "\x1b[2K"
SLOW_TOOL = """/** Waits. */
export async function run() {
  await new Promise((done) => setTimeout(done, 1500));
  return [{ type: 'text', text: 'done' }];
}
"""


def errors_on_terminal(*arguments: str | Path, cwd: Path) -> str:
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    shown = b""
    with subprocess.Popen(
        [BINARY, *arguments], cwd=cwd, env=env, stdout=subprocess.DEVNULL, stderr=terminal
    ) as process:
        os.close(terminal)
        # Reading fails once the program has ended.
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode()


def test_a_long_run_counts_its_skills_and_clears_the_line(tmp_path):
    skill = write_skill(tmp_path / "slow")
    write(skill / "scripts/wait.js", SLOW_TOOL)
    write(skill / "tests/wait.cases.yaml", "- name: waits\n  input: {}\n  expect: { text: done }\n")

    shown = errors_on_terminal("test", cwd=skill)
    assert "Testing: 0 of 1 done" in shown
    assert shown.endswith(CLEAR_LINE)
    assert "Testing" not in run(BINARY, "test", cwd=skill).stdout


def test_a_short_run_shows_nothing(tmp_path):
    assert errors_on_terminal("check", GOOD, cwd=tmp_path) == ""
