"""Real editors, set up as the manual says, show a diagnostic, apply its fix and see it clear."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import pytest

from support import BINARY, FAULTY, ROOT, VERSION, copy_skill, new_repository, run, write

pytestmark = pytest.mark.usefixtures("on_path")
EXTENSION = ROOT / "editors/vscode"
MENDED = re.compile(r"""^description: (["'])Turns a transcript into notes. Formats: .*\1$""", re.MULTILINE)
# A network with nothing but loopback: the editor has no password, and its own extensions would call home.
OFFLINE = ("unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-")
T = TypeVar("T")


@pytest.fixture
def workspace(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    folder = new_repository(tmp_path / "my 技能")
    copy_skill(FAULTY, folder)
    return folder


def wait_for(look: Callable[[], T | None], explain: Callable[[], str], seconds: int = 30) -> T:
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return seen


@contextmanager
def started(*command: str | Path, log: Path) -> Iterator[int]:
    """Runs a program in a process group of its own, and ends that group afterwards."""
    with (
        log.open("w") as file,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True) as child,
    ):
        try:
            yield child.pid
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)


def test_neovim(workspace: Path) -> None:
    snippet, driver = ROOT / "editors/neovim/skill-lint.lua", Path(__file__).with_name("drive_neovim.lua")
    assert run("nvim", "--headless", "-n", "-u", snippet, "-l", driver, cwd=workspace).stdout.splitlines() == [
        "shown",
        "at 3:52",
        "cleared by its fix",
        "back after undo",
        "cleared by fix-all",
        "cleared by a new file",
        "shown in a script",
        "cleared by the config",
        "0 servers outside a skill",
        "shown in a new skill",
    ]
    assert MENDED.search((workspace / "meeting-notes/SKILL.md").read_text())


def test_helix(workspace: Path, tmp_path: Path) -> None:
    write(tmp_path / "config/helix/languages.toml", (ROOT / "editors/helix/languages.toml").read_text())
    file = workspace / "meeting-notes/SKILL.md"

    def tmux(*arguments: str) -> str:
        return run("tmux", "-u", "-f", os.devnull, "-S", "../tmux", *arguments, cwd=workspace).stdout

    def screen() -> str:
        return tmux("capture-pane", "-p")

    tmux("new-session", "-d", "-x200", "-y30", "hx", "meeting-notes/SKILL.md:3:52")
    try:
        wait_for(lambda: "holds a colon" in screen(), screen)
        tmux("send-keys", "Space", "a")
        wait_for(lambda: "Apply all safe fixes" in screen(), screen)
        tmux("send-keys", "Enter")
        # The gutter marks the line with the dead link, and no longer the description.
        wait_for(lambda: re.findall(r"^● +(\d+)", screen(), re.MULTILINE) == ["8"], screen)
        tmux("send-keys", ":write", "Enter")
        assert wait_for(lambda: MENDED.search(file.read_text()), screen)
    finally:
        tmux("kill-server")


@pytest.fixture(scope="module")
def vsix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    file = tmp_path_factory.mktemp("vsix") / "skill-lint.vsix"
    run("npm", "run", "package", "--", "--out", file, cwd=EXTENSION)
    return file


def test_the_vsix_holds_the_bundle_and_little_else(vsix: Path) -> None:
    with zipfile.ZipFile(vsix) as archive:
        files = {name.removeprefix("extension/").lower() for name in archive.namelist() if "/" in name}
        assert files == {"package.json", "readme.md", "dist/extension.js", "dist/license.txt"}
        assert json.loads(archive.read("extension/package.json"))["version"] == VERSION


def test_the_vsix_in_code_server(vsix: Path, workspace: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """code-server is the open-source core of VS Code, with its window in a browser."""
    result, extensions, log = tmp_path / "result.json", tmp_path / "extensions", tmp_path / "server.log"
    monkeypatch.setenv("DRIVER_RESULT", str(result))
    monkeypatch.setenv("EXTENSIONS_GALLERY", "{}")
    monkeypatch.delenv("PORT", raising=False)
    # Extensions get their PATH from a login shell.
    monkeypatch.setenv("SHELL", "/bin/sh")
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path / ".profile", 'export PATH="$HOME/bin:$PATH"\n')
    driver = shutil.copytree(EXTENSION / "test/driver", extensions / "test.driver-0.0.0")
    run(EXTENSION / "node_modules/.bin/esbuild", "driver.ts", "--format=cjs", "--outfile=driver.js", cwd=driver)
    settings = {
        "editor.codeActionsOnSave": {"source.fixAll.skill-lint": "explicit"},
        "files.autoSave": "off",
        "telemetry.telemetryLevel": "off",
        "typescript.disableAutomaticTypeAcquisition": True,
    }
    write(tmp_path / "data/code-server/User/settings.json", json.dumps(settings))
    (workspace / "tools").mkdir()
    (workspace / "tools/linter").symlink_to(BINARY)
    config = write(tmp_path / "server.yaml", "bind-addr: 127.0.0.1:0\nauth: none\n")
    server = (*OFFLINE, "code-server", f"--config={config}", f"--extensions-dir={extensions}", "--disable-telemetry")
    run(*server, "--install-extension", vsix, cwd=tmp_path)

    with started(*server, "--disable-update-check", "--disable-workspace-trust", "--disable-proxy", log=log) as pid:
        address = wait_for(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()), log.read_text)[0]
        beside_server = ("nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials")
        page = f"{address}?folder={quote(str(workspace))}"
        with started(*beside_server, *browser(tmp_path / "browser"), page, log=tmp_path / "browser.log"):
            wait_for(result.exists, log.read_text, seconds=240)
    assert json.loads(result.read_text()) == [
        "shown",
        "fix offered",
        "cleared by its fix",
        "back on unsaved text",
        "cleared on saving",
        "stopped by a wrong path",
        "started by a relative path",
        "cleared by a new file",
    ]
    assert MENDED.search((workspace / "meeting-notes/SKILL.md").read_text())


def browser(profile: Path) -> list[str]:
    """A headless Chromium that stays open and looks up no name."""
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    return [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        # It is root in the server's namespace, and as root Chromium has no sandbox.
        "--no-sandbox",
        "--disable-sync",
        "--remote-debugging-port=0",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={profile}",
    ]
