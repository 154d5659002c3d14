"""How the Action gets its binary."""

import shutil
from pathlib import Path

import pytest

from release import ARCHIVE, make_release
from runner import Job, Runner
from support import BINARY, FAULTY, GOOD, copy_skill, path_without, write


@pytest.fixture
def no_rust(runner: Runner) -> None:
    runner.env["PATH"] = path_without("cargo")


def assert_turns_to_building(job: Job, reason: str) -> None:
    assert reason in job.log
    assert job.steps == ["download", "restore", "build"]
    assert job.commands() == [
        "::error title=skill-lint::Building skill-lint needs Rust. Install it in an earlier step."
    ]


def assert_refused(job: Job, reason: str) -> None:
    assert (job.status, job.steps) == (2, ["download"])
    assert reason in job.commands()[0]
    assert not Path(job.outputs["binary"]).is_file()


@pytest.mark.usefixtures("no_rust")
def test_the_release_binary_needs_no_rust(runner: Runner) -> None:
    copy_skill(GOOD, runner.workspace)
    job = runner.run()
    assert (job.status, job.steps) == (0, ["download", "check"]), job.log
    assert Path(job.outputs["binary"]).read_bytes() == BINARY.read_bytes()


@pytest.mark.parametrize(
    ("system", "processor", "target", "file"),
    [
        ("Linux", "ARM64", "aarch64-unknown-linux-gnu", "skill-lint"),
        ("macOS", "ARM64", "aarch64-apple-darwin", "skill-lint"),
        ("Windows", "X64", "x86_64-pc-windows-msvc", "skill-lint.exe"),
    ],
)
def test_each_platform_takes_its_own_archive(
    runner: Runner, release: Path, system: str, processor: str, target: str, file: str
) -> None:
    make_release(runner.action, release, target)
    copy_skill(GOOD, runner.workspace)
    runner.env |= {"RUNNER_OS": system, "RUNNER_ARCH": processor}
    job = runner.run({"install": "release"})
    assert job.status == 0, job.log
    assert f"Using skill-lint-{target}.tar.gz" in job.log
    assert Path(job.outputs["binary"]).name == file


def test_a_second_use_in_a_job_keeps_the_binary(runner: Runner, release: Path) -> None:
    copy_skill(GOOD, runner.workspace)
    runner.run()
    shutil.rmtree(release)
    assert runner.run({"install": "release"}, in_same_job=True).status == 0


def test_a_changed_archive_is_refused(runner: Runner, release: Path) -> None:
    with (release / ARCHIVE).open("ab") as archive:
        archive.write(b"\0")
    assert_refused(runner.run(), "does not have the SHA-256")


@pytest.mark.parametrize("sums", [f"{'0' * 64}  {ARCHIVE}\n", f"{'0' * 64}  other.tar.gz\n", ""])
def test_a_wrong_or_unlisted_checksum_is_refused(runner: Runner, release: Path, sums: str) -> None:
    write(release / "SHA256SUMS", sums)
    assert_refused(runner.run(), "does not have the SHA-256")


def test_a_release_without_checksums_is_refused(runner: Runner, release: Path) -> None:
    (release / "SHA256SUMS").unlink()
    assert_refused(runner.run(), "has no SHA256SUMS")


def test_install_release_never_builds(runner: Runner, release: Path) -> None:
    shutil.rmtree(release)
    assert_refused(runner.run({"install": "release"}), "cannot be fetched")


def test_an_unknown_way_to_install_is_refused(runner: Runner) -> None:
    assert_refused(runner.run({"install": "latest"}), "must be auto, release or source")


@pytest.mark.usefixtures("no_rust")
class TestTurnsToBuilding:
    def test_on_request(self, runner: Runner) -> None:
        assert_turns_to_building(runner.run({"install": "source"}), "needs Rust")

    @pytest.mark.parametrize("changed", ["rules/new-rule.md", "build.rs"])
    def test_when_the_sources_are_newer_than_the_release(self, runner: Runner, changed: str) -> None:
        write(runner.action / changed, "New\n")
        assert_turns_to_building(runner.run(), "built from other sources")

    def test_when_the_release_lacks_the_archive(self, runner: Runner, release: Path) -> None:
        (release / ARCHIVE).unlink()
        assert_turns_to_building(runner.run(), f"{ARCHIVE} of release")

    def test_on_another_platform(self, runner: Runner) -> None:
        runner.env["RUNNER_ARCH"] = "X86"
        assert_turns_to_building(runner.run(), "no binary for this platform")

    @pytest.mark.parametrize("repository", ["", "OUTER/ACTION"])
    def test_as_a_local_or_nested_action(self, runner: Runner, repository: str) -> None:
        runner.repository = repository
        assert_turns_to_building(runner.run(), "does not run from a repository of its own")


@pytest.mark.build
def test_without_a_release_it_builds_once_and_then_uses_the_cache(runner: Runner, release: Path) -> None:
    shutil.rmtree(release)
    write(runner.workspace / ".cargo/config.toml", "not TOML, and not the Action's to read")
    faulty = copy_skill(FAULTY, runner.workspace)
    failing = runner.run()
    assert (failing.status, failing.steps) == (1, ["download", "restore", "build", "save", "check"]), failing.log
    assert any("title=invalid-yaml" in command for command in failing.commands())

    shutil.rmtree(faulty)
    copy_skill(GOOD, runner.workspace)
    runner.env["PATH"] = path_without("cargo")
    passing = runner.run({"pack": "dist"})
    assert (passing.status, passing.steps) == (0, ["download", "restore", "check", "pack"]), passing.log
    assert (runner.workspace / "dist/calculator.zip").is_file()

    write(runner.action / "rules/new-rule.md", "# New\n")
    assert_turns_to_building(runner.run(), "cannot be fetched")
