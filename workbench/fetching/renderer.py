"""Capture a page after its scripts have run. That takes a process of its own: the window's has no network."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.fetching.addresses import FetchError, Reach
from workbench.fetching.client import Client
from workbench.fetching.relay import relay
from workbench.logins import without_login
from workbench.runtime.documents.page import Page
from workbench.runtime.errors import Cancelled

CAPTURE_COMMAND = "--capture"
LOGIN_VARIABLE = "WORKBENCH_CAPTURE_LOGIN"  # other users can see a process's arguments, but not its environment


def render(url: str, client: Client, reach: Reach) -> Page:
    """The page at its final URL, with its JSON-LD and hidden elements."""
    moment = datetime.now(UTC)
    client.admit(url, reach)
    program = [sys.executable]
    if not getattr(sys, "frozen", False):
        program += ["-m", "workbench"]
    environment = os.environ | {LOGIN_VARIABLE: client.login_for(url)}
    with TemporaryDirectory() as folder, relay(reach) as port:
        output = Path(folder, "page.html")
        log = Path(folder, "log")
        with log.open("wb") as errors:
            command = [*program, CAPTURE_COMMAND, url, str(port), str(output)]
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=errors, stderr=subprocess.DEVNULL, env=environment
            )
        deadline = time.monotonic() + client.manners.deadline
        try:
            while process.poll() is None and time.monotonic() < deadline:
                if client.cancel.is_set():
                    raise Cancelled
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
        finally:
            process.kill()
            process.wait()
        if not output.exists():
            cause = log.read_text(encoding="utf-8", errors="replace").strip() or "it did not finish loading in time"
            raise FetchError(f"{url} could not be rendered: {cause}.")
        final, _, html = output.read_text(encoding="utf-8").partition("\n")
        return Page(Page(html).content, without_login(final), moment, url)
