"""The npm packages install from a release on a loopback server, which also stands in for the registry."""

import json
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from release import TARGET, serve
from support import BINARY, ROOT, VERSION, run, write
from test_packages import assert_checks_skills

OTHER_TARGETS = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc", "x86_64-unknown-linux-musl"]


@dataclass
class Release:
    package: str
    registry: str
    requests: list[str]


@pytest.fixture(scope="module")
def npm_release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npm")
    # Without its symbols, a debug build is quick to compress.
    binary = shutil.copy(BINARY, folder / "skill-lint")
    run("strip", binary, cwd=folder)
    run("action/release/archive.sh", binary, TARGET, folder / "files", cwd=ROOT)
    for target in OTHER_TARGETS:
        run("action/release/archive.sh", shutil.which("true"), target, folder / "files", cwd=ROOT)

    requests = []
    with serve(folder, requests) as server:
        run("node", "npm/pack.mjs", folder / "files", VERSION, f"{server}/files", cwd=ROOT)
        yield Release(f"{server}/files/skill-lint-{VERSION}.tgz", f"{server}/registry/", requests)


@pytest.fixture
def project(npm_release, tmp_path, monkeypatch):
    monkeypatch.setenv("npm_config_registry", npm_release.registry)
    monkeypatch.setenv("npm_config_cache", str(tmp_path / "cache"))
    for setting in ["audit", "fund", "update_notifier"]:
        monkeypatch.setenv(f"npm_config_{setting}", "false")

    yield write(tmp_path / "project/package.json", "{}").parent
    assert [path for path in npm_release.requests if not path.startswith("/files/")] == []


def installed(project: Path) -> list[str]:
    return sorted(folder.name for folder in (project / "node_modules").glob("skill-lint*"))


def test_a_project_gets_its_own_binary_and_a_lock_file_for_all(npm_release, project):
    run("npm", "install", "--save-dev", "--ignore-scripts", npm_release.package, cwd=project)
    assert installed(project) == ["skill-lint", "skill-lint-linux-x64-glibc"]
    assert_checks_skills("npx", "--no", "--", "skill-lint", folder=project / "skills")

    locked = json.loads((project / "package-lock.json").read_text())["packages"]
    assert locked["node_modules/skill-lint-win32-x64"]["integrity"].startswith("sha512-")
    run("npm", "ci", "--os", "win32", cwd=project)
    assert (project / "node_modules/skill-lint-win32-x64/skill-lint.exe").is_file()


def test_npx_runs_it_without_a_project(npm_release, project):
    shown = run("npx", "--yes", npm_release.package, "--version", cwd=project)
    assert f"skill-lint {VERSION}" in shown.stdout


def test_a_missing_binary_is_named(npm_release, project):
    run("npm", "install", "--omit=optional", npm_release.package, cwd=project)
    assert "with optional dependencies" in run("node_modules/.bin/skill-lint", cwd=project, status=2).stdout


def test_a_signal_to_the_launcher_ends_the_binary(npm_release, project):
    run("npm", "install", npm_release.package, cwd=project)

    with subprocess.Popen([project / "node_modules/.bin/skill-lint", "lsp"], stdin=subprocess.PIPE) as launcher:
        children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children")
        while launcher.poll() is None and not children.read_text():
            time.sleep(0.01)
        binary = Path("/proc", children.read_text().strip())

        launcher.terminate()
        assert launcher.wait(timeout=10) == 128 + signal.SIGTERM
        assert not binary.exists()
