"""Runs the steps of action.yml as GitHub's runner would, for the few features that they use.

Shell steps are real. The two `actions/cache` steps are stood in for by a folder.
"""

import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from support import run, write

EXPRESSION = re.compile(r"\$\{\{\s*(.*?)\s*\}\}")


@dataclass
class Job:
    status: int = 0
    steps: list[str] = field(default_factory=list)
    log: str = ""
    summary: str = ""
    outputs: dict[str, str] = field(default_factory=dict)

    def commands(self) -> list[str]:
        """The lines of the log that the runner would obey."""
        obeyed, resume = [], None
        for line in map(str.strip, self.log.splitlines()):
            if resume:
                resume = None if line == resume else resume
            elif line.startswith("::stop-commands::"):
                resume = f"::{line.removeprefix('::stop-commands::')}::"
            elif line.startswith("::") or "##[" in line:
                obeyed.append(line)
        assert resume is None, "commands were never resumed"
        return obeyed


@dataclass
class Runner:
    action: Path
    workspace: Path
    home: Path
    server: str
    repository: str
    env: dict[str, str] = field(default_factory=dict)
    base_commit: str = ""

    def run(self, inputs: Mapping[str, str] | None = None, *, in_same_job: bool = False) -> Job:
        """Uses the Action once. A new job inherits only the cache and the workspace."""
        definition = yaml.safe_load((self.action / "action.yml").read_text())
        given = {name: spec["default"] for name, spec in definition["inputs"].items()}
        assert set(inputs or {}) <= set(given)
        context = {f"inputs.{name}": value for name, value in {**given, **(inputs or {})}.items()}
        context["github.action_repository"] = self.repository
        context["github.event.pull_request.base.sha"] = self.base_commit
        if not in_same_job:
            shutil.rmtree(self.home / "temp", ignore_errors=True)
            (self.home / "temp").mkdir(parents=True)

        job = Job()
        for step in definition["runs"]["steps"]:
            if job.status == 0 and holds(step.get("if"), context):
                outputs = self._shell(step, context, job) if "run" in step else self._cache(step, context)
                context |= {f"steps.{step['id']}.outputs.{name}": value for name, value in outputs.items()}
                context[f"steps.{step['id']}.outcome"] = "failure" if job.status else "success"
                job.steps.append(step["id"])
        job.outputs = {name: expand(spec["value"], context) for name, spec in definition["outputs"].items()}
        return job

    def _shell(self, step: dict[str, Any], context: dict[str, str], job: Job) -> dict[str, str]:
        assert step["shell"] == "bash"
        assert not EXPRESSION.search(step["run"]), "values must reach a script through the environment"
        output, summary = write(self.home / "output", ""), write(self.home / "summary", "")
        env = {
            "GITHUB_ACTION_PATH": str(self.action),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_SERVER_URL": self.server,
            "GITHUB_STEP_SUMMARY": str(summary),
            "GITHUB_WORKSPACE": str(self.workspace),
            "RUNNER_ARCH": "X64",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.home / "temp"),
            "no_proxy": "127.0.0.1",
            **self.env,
            **{name: expand(value, context) for name, value in step["env"].items()},
        }
        shell = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")
        result = run(*shell, step["run"], cwd=self.workspace, env=env, status=None)
        job.status = result.returncode
        job.log += result.stdout
        job.summary += summary.read_text()
        return dict(read_outputs(output.read_text()))

    def _cache(self, step: dict[str, Any], context: dict[str, str]) -> dict[str, str]:
        file = Path(expand(step["with"]["path"], context))
        stored = self.home / "cache" / expand(step["with"]["key"], context)
        source, target = {"actions/cache/save": (file, stored), "actions/cache/restore": (stored, file)}[
            step["uses"].partition("@")[0]
        ]
        if source == stored and not stored.exists():
            return {}
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
        return {"cache-hit": "true"}


def expand(text: str, context: Mapping[str, str]) -> str:
    return EXPRESSION.sub(lambda match: look_up(match[1], context), text)


def look_up(name: str, context: Mapping[str, str]) -> str:
    # A step that did not run has empty outputs. Any other unknown name is a typing mistake.
    return context.get(name, "") if name.startswith("steps.") else context[name]


def holds(condition: str | None, context: Mapping[str, str]) -> bool:
    for term in condition.split(" && ") if condition else []:
        match = re.fullmatch(r"([\w.-]+) (==|!=) '(\w*)'", term)
        assert match, f"unsupported condition: {term}"
        if (look_up(match[1], context) == match[3]) != (match[2] == "=="):
            return False
    return True


def read_outputs(text: str) -> Iterator[tuple[str, str]]:
    lines = iter(text.splitlines())
    for line in lines:
        match = re.fullmatch(r"([\w-]+)(=|<<)(.*)", line)
        assert match, f"malformed output: {line}"
        yield match[1], match[3] if match[2] == "=" else "\n".join(iter(lines.__next__, match[3]))
