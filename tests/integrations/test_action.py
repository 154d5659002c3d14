"""What the Action does with its inputs, once it has a binary."""

import json
import re
from pathlib import Path

import pytest

from runner import Job, Runner
from support import (
    BINARY,
    FAULTY,
    GOOD,
    commit,
    copy_skill,
    new_repository,
    run,
    write,
    write_broken_skill,
    write_skill,
)

LINK_TO_NOTHING = "Read [the guide](references/guide.md)."


def counts(job: Job) -> list[int]:
    return [int(job.outputs[name]) for name in ("skills", "errors", "warnings", "infos")]


def test_a_passing_repository(runner: Runner) -> None:
    copy_skill(GOOD, runner.workspace / "skills")
    job = runner.run()
    assert (job.status, counts(job), job.commands()) == (0, [1, 0, 0, 0], [])
    assert "Checked 1 skill: 0 errors, 0 warnings." in job.summary
    assert job.outputs["sarif-file"] == job.outputs["digests"] == ""
    assert sorted(file.name for file in runner.workspace.iterdir()) == [".git", "skills"]


def test_a_failing_repository_has_the_findings_of_check_and_is_not_packed(runner: Runner) -> None:
    copy_skill(GOOD, runner.workspace)
    copy_skill(FAULTY, runner.workspace)
    job = runner.run({"pack": "dist"})
    issues = json.loads(run(BINARY, "check", "--format=json", cwd=runner.workspace, status=1).stdout)["issues"]
    annotated = re.findall(r"::(\w+) file=(.*?),line=(\d+),.*?title=(.*?)::", "\n".join(job.commands()))
    assert annotated == [(issue["severity"], issue["path"], str(issue["line"]), issue["code"]) for issue in issues]
    assert (job.status, counts(job)) == (1, [2, 2, 1, 0])
    assert not (runner.workspace / "dist").exists()


def test_the_summary_lists_what_the_cap_on_annotations_hides(runner: Runner) -> None:
    for number in range(14):
        write_broken_skill(runner.workspace / f"skill-{number}")
    job = runner.run()
    assert job.summary.count("| error | invalid-yaml |") == 14
    assert "hides 4" in job.summary


def test_paths_and_sarif_in_a_working_directory(runner: Runner) -> None:
    project = runner.workspace / "sub project"
    for skill in ("with space/one", "--fix/two", "unnamed/three"):
        write_broken_skill(project / skill)
    paths = "  with space\r\n\n--fix\n"
    job = runner.run({"working-directory": "sub project", "paths": paths, "sarif-file": "out/report.sarif"})
    assert (job.status, counts(job)[:2]) == (1, [2, 2])
    assert "file=sub project/with space/one/SKILL.md," in job.log
    results = json.loads((runner.workspace / job.outputs["sarif-file"]).read_text())["runs"][0]["results"]
    files = {result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in results}
    assert files == {"sub%20project/with%20space/one/SKILL.md", "sub%20project/--fix/two/SKILL.md"}


def test_an_absolute_sarif_file(runner: Runner, tmp_path: Path) -> None:
    copy_skill(GOOD, runner.workspace)
    job = runner.run({"sarif-file": str(tmp_path / "report.sarif")})
    assert json.loads(Path(job.outputs["sarif-file"]).read_text())["runs"][0]["results"] == []


@pytest.mark.parametrize("targets", ["spec", "claude-code, spec", "claude-code spec", "claude-code\nspec\n"])
def test_targets(runner: Runner, targets: str) -> None:
    write_skill(runner.workspace / "task", description="Does a task.\nargument-hint: a file")
    assert runner.run().status == 0
    job = runner.run({"targets": targets})
    assert job.status == 1
    assert "title=unknown-key" in job.log


def test_strict_ignore_and_config(runner: Runner) -> None:
    write_skill(runner.workspace / "task", LINK_TO_NOTHING)
    write(runner.workspace / "ci.toml", '[rules]\nmissing-file = "error"\n')
    assert runner.run().status == 0
    assert runner.run({"strict": "true"}).status == 1
    assert runner.run({"strict": "true", "ignore": "dead-anchor, missing-file"}).status == 0
    assert runner.run({"config": "ci.toml"}).status == 1


def test_a_baseline_passes_over_only_what_it_lists(runner: Runner) -> None:
    write_broken_skill(runner.workspace / "old")
    run(BINARY, "check", "--baseline=known.json", "--update-baseline", cwd=runner.workspace)
    assert runner.run({"baseline": "known.json"}).status == 0
    write_broken_skill(runner.workspace / "new")
    job = runner.run({"baseline": "known.json"})
    assert (job.status, counts(job)[:2]) == (1, [2, 1])


def test_the_digests_verify_their_bundles(runner: Runner) -> None:
    copy_skill(GOOD, runner.workspace)
    write_skill(runner.workspace / "task")
    job = runner.run({"pack": "dist"})
    digests = json.loads(job.outputs["digests"])
    assert (job.status, list(digests), job.outputs["digest"]) == (0, ["calculator", "task"], "")
    for name, digest in digests.items():
        run(job.outputs["binary"], "verify", f"dist/{name}.zip", "--digest", digest, cwd=runner.workspace)
        assert f'\n    {digest}  "{name}"\n' in job.summary

    alone = runner.run({"paths": "task", "pack": "one.zip"})
    assert alone.outputs["digest"] == digests["task"]
    assert (runner.workspace / "one.zip").is_file()


def test_a_failure_to_pack_fails_the_step(runner: Runner) -> None:
    write_skill(runner.workspace / "one")
    write_skill(runner.workspace / "two")
    job = runner.run({"pack": "both.zip"})
    assert (job.status, job.steps[-1], job.outputs["digests"]) == (2, "pack", "")
    assert "one file holds one skill" in job.log


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("paths", "No such file"),
        ("targets", "invalid value"),
        ("ignore", "invalid value"),
        ("strict", "must be true or false"),
        ("baseline", "No such file"),
        ("config", "No such file"),
        ("working-directory", "names no folder"),
        ("install", "must be auto"),
    ],
)
def test_a_bad_input_is_explained_and_never_a_command(runner: Runner, name: str, reason: str) -> None:
    copy_skill(GOOD, runner.workspace)
    job = runner.run({name: '##[warning]"$(touch${IFS}ran)";`touch ran`\n::warning::text'})
    assert job.status == 2
    assert reason in job.log
    assert [command.split("::")[1] for command in job.commands()] == ["error title=skill-lint"]
    assert not list(runner.workspace.parent.rglob("ran"))


def test_an_output_path_cannot_set_another_output(runner: Runner) -> None:
    write_broken_skill(runner.workspace / "bad")
    job = runner.run({"sarif-file": "report\nerrors=0"})
    assert (job.outputs["errors"], job.outputs["sarif-file"]) == ("1", "./report\nerrors=0")


def test_text_from_a_skill_is_never_a_command_or_markup(runner: Runner) -> None:
    body = f"::error::text ##[error]text {LINK_TO_NOTHING}"
    write_skill(runner.workspace / "##[error]\n::error::folder <img src=x>" / "task", body)
    job = runner.run({"pack": "dist"})
    assert (job.status, counts(job)[1:3]) == (0, [0, 1]), job.log
    (command,) = job.commands()
    assert command.startswith("::warning file=")
    assert "##[" not in command
    assert set(re.findall(r"<\w+", job.summary)) == {"<code"}


def test_the_version_gate_in_a_shallow_checkout_of_a_pull_request(runner: Runner, tmp_path: Path) -> None:
    origin = new_repository(tmp_path / "origin")
    run(BINARY, "new", "adder", "--template=typescript", cwd=origin)
    commit(origin)
    base = run("git", "rev-parse", "HEAD", cwd=origin).stdout.strip()
    tool = origin / "adder/scripts/total.ts"
    write(tool, tool.read_text().replace("unit?: string", "unit?: 'kg'"))
    commit(origin)
    run("git", "remote", "add", "origin", origin.as_uri(), cwd=runner.workspace)
    run("git", "pull", "--quiet", "--depth=1", "origin", "HEAD", cwd=runner.workspace)

    assert runner.run({"check-version": "true"}).status == 0
    runner.base_commit = base
    assert runner.run().status == 0
    job = runner.run({"check-version": "true", "pack": "dist"})
    assert (job.status, len(job.commands())) == (1, 1)
    assert "not the major step" in job.summary
    assert not (runner.workspace / "dist").exists()

    page = runner.workspace / "adder/SKILL.md"
    write(page, page.read_text().replace("0.1.0", "0.2.0"))
    assert runner.run({"check-version": "true"}).status == 0
