"""A release made by the project's own scripts, and a loopback server that offers it as GitHub would."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support import BINARY, VERSION, run

REPOSITORY = "OWNER/REPO"
TARGET = "x86_64-unknown-linux-gnu"
ARCHIVE = f"skill-lint-{TARGET}.tar.gz"
DOWNLOADS = f"{REPOSITORY}/releases/download/v{VERSION}"


def make_release(checkout: Path, folder: Path, target: str = TARGET) -> None:
    run("action/release/archive.sh", BINARY, target, folder, cwd=checkout)
    run("action/release/seal.sh", folder, cwd=checkout)


@contextmanager
def serve(folder: Path, requests: list[str] | None = None) -> Iterator[str]:
    """The path of each request is added to `requests`."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            if requests is not None:
                requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
