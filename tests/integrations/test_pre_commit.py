"""The hooks, run by the real pre-commit on real commits."""

import shutil
from pathlib import Path

import pytest
import yaml

from support import (
    ROOT,
    commit,
    copy_project,
    new_repository,
    path_without,
    run,
    write,
    write_broken_skill,
    write_skill,
)

HOOKS = ".pre-commit-hooks.yaml"


def repository_with_hook(folder: Path, hook: str, *arguments: str) -> Path:
    """Two sound skills, and a broken one that no commit should be stopped for unless it touches it."""
    hooks = copy_project(new_repository(folder / "hooks"), *([HOOKS] if hook == "skill-lint-system" else []))
    commit(hooks)
    revision = run("git", "rev-parse", "HEAD", cwd=hooks).stdout.strip()
    repository = new_repository(folder / "my skills")
    use = {"id": hook, "args": list(arguments), "verbose": True}
    config = {"repos": [{"repo": str(hooks), "rev": revision, "hooks": [use]}]}
    write(repository / ".pre-commit-config.yaml", yaml.safe_dump(config))
    for name in ("first", "second"):
        write_skill(repository / "技能 set" / name, "Read [the guide](references/guide.md).")
        write(repository / "技能 set" / name / "references/guide.md", f"# Guide of {name}\n")
    write_broken_skill(repository / "untouched")
    write(repository / "docs/notes.md", "# Notes\n")
    commit(repository)
    run("pre-commit", "install", cwd=repository)
    return repository


@pytest.fixture
def repository(tmp_path: Path, on_path: None) -> Path:
    return repository_with_hook(tmp_path, "skill-lint-system", "--strict", "--format", "concise")


@pytest.fixture
def first(repository: Path) -> Path:
    return repository / "技能 set/first"


def assert_passes_good_and_stops_bad(repository: Path) -> None:
    write_skill(repository / "good")
    assert "Checked 1 skill: 0 errors" in commit(repository)
    write_broken_skill(repository / "bad")
    assert "invalid-yaml" in commit(repository, status=1)
    assert run("git", "rev-list", "--count", "HEAD", cwd=repository).stdout == "2\n"


@pytest.mark.build
def test_the_built_hook(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", path_without("skill-lint"))
    assert_passes_good_and_stops_bad(repository_with_hook(tmp_path, "skill-lint"))


@pytest.mark.usefixtures("on_path")
def test_the_system_hook(tmp_path: Path) -> None:
    assert_passes_good_and_stops_bad(repository_with_hook(tmp_path, "skill-lint-system"))


def test_the_system_hook_fails_without_a_binary(repository: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", path_without("skill-lint"))
    write_skill(repository / "good")
    assert "not found" in commit(repository, status=1)


def test_many_changes_to_a_skill_check_it_once(repository: Path, first: Path) -> None:
    for number in range(40):
        write(first / f"assets/{number}.txt", "data\n")
    (first / "references/guide.md").unlink()
    printed = commit(repository, status=1)
    assert printed.count("[missing-file]") == printed.count("Checked ") == printed.count("Checked 1 skill:") == 1


def test_a_deletion_alone_checks_its_skill(repository: Path, first: Path) -> None:
    shutil.rmtree(first / "references")
    printed = commit(repository, status=1)
    assert "[missing-file]" in printed
    assert "Checked 1 skill:" in printed


def test_a_move_checks_both_skills(repository: Path, first: Path) -> None:
    (first / "references/guide.md").rename(first.with_name("second") / "moved.md")
    printed = commit(repository, status=1)
    assert "first/SKILL.md:6:18: warning[missing-file]" in printed
    assert "Checked 2 skills:" in printed


def test_a_deletion_in_a_range_of_commits(repository: Path, first: Path) -> None:
    (first / "references/guide.md").unlink()
    commit(repository, "--no-verify")
    result = run("pre-commit", "run", "--from-ref=HEAD~", "--to-ref=HEAD", cwd=repository, status=1)
    assert "[missing-file]" in result.stdout


def test_changes_outside_skills_and_a_removed_skill_check_nothing(repository: Path, first: Path) -> None:
    shutil.rmtree(first)
    (repository / "docs/notes.md").unlink()
    assert "Checked 0 skills:" in commit(repository)
    write(repository / "docs/other.md", "# Other\n")
    (repository / "manual").symlink_to("docs")
    assert "Checked 0 skills:" in commit(repository)


def test_a_zip_is_an_asset_and_not_a_bundle(repository: Path, first: Path) -> None:
    shutil.make_archive(str(repository / "data"), "zip", repository / "docs")
    assert "Checked 0 skills:" in commit(repository)
    shutil.copy(repository / "data.zip", first)
    assert "Checked 1 skill:" in commit(repository)


def test_a_worktree_of_a_repository_that_is_one_skill(repository: Path, tmp_path: Path) -> None:
    run("git", "worktree", "add", "--quiet", tmp_path / "linked", cwd=repository)
    write_broken_skill(repository)
    write(tmp_path / "linked/docs/other.md", "# Other\n")
    assert "Checked 0 skills:" in commit(tmp_path / "linked")
    write_broken_skill(tmp_path / "linked")
    assert "\nSKILL.md:3:34: error[invalid-yaml]" in commit(tmp_path / "linked", status=1)


@pytest.mark.parametrize("target", ["../../docs", "../../docs/notes.md"])
def test_a_new_symlink_checks_its_skill(repository: Path, first: Path, target: str) -> None:
    (first / "outside").symlink_to(target)
    assert "[symlink-outside-skill]" in commit(repository, status=1)


def test_a_file_name_is_never_an_option_or_a_command(repository: Path, first: Path) -> None:
    write(repository / "--ignore=invalid-yaml", "")
    write_broken_skill(repository / "-odd/bad")
    odd = write(first / 'assets/"$(touch ran)" `touch ran`.txt', "")
    assert "[invalid-yaml]" in commit(repository, status=1)
    commit(repository, "--no-verify")
    odd.unlink()
    assert "Checked 1 skill:" in commit(repository)
    assert not list(repository.rglob("ran"))


def test_all_files(repository: Path) -> None:
    assert "Checked 3 skills: 1 error" in run("pre-commit", "run", "--all-files", cwd=repository, status=1).stdout


@pytest.mark.usefixtures("on_path")
def test_a_fix_stops_the_commit_until_it_is_staged(tmp_path: Path) -> None:
    repository = repository_with_hook(tmp_path, "skill-lint-system", "--fix")
    write_broken_skill(repository / "bad")
    assert "files were modified by this hook" in commit(repository, status=1)
    assert "Checked 1 skill: 0 errors" in commit(repository)


def test_the_hooks_differ_only_in_their_binary() -> None:
    built, system = yaml.safe_load((ROOT / HOOKS).read_text())
    assert {key for key in built | system if built.get(key) != system.get(key)} == {"id", "description", "language"}
