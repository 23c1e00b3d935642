"""The browser's process. It takes commands as lines of JSON, and ends when the program that started it does."""

from __future__ import annotations

import json
import os
import sys
import traceback
from pathlib import Path
from types import TracebackType

from workbench.certificates import named_authorities
from workbench.gui.start import check_system, set_chromium_flags
from workbench.runtime.errors import WorkbenchError


def capture(proxy_port: str, folder: str, mode: str) -> int:
    output = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(2, 1)  # nothing else may write among our lines

    def fail(cause: object) -> None:
        output.write(json.dumps({"error": str(cause).rstrip(".")}) + "\n")
        os._exit(1)

    flags = (
        f"--proxy-server=127.0.0.1:{int(proxy_port)} --proxy-bypass-list=<-loopback> --disable-quic "
        '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" '
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"
    )
    if mode != "shown":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    if os.environ.get("QT_QPA_PLATFORM") == "offscreen":
        flags += " --disable-gpu"
    os.environ.pop("QTWEBENGINE_CHROMIUM_FLAGS", None)  # the window's flags shut off the network
    set_chromium_flags(flags)
    sys.excepthook = lambda kind, error, trace: fail(_fault(kind, trace))
    try:
        check_system()
        named_authorities()
    except WorkbenchError as error:
        fail(error)
    from workbench.gui.browser_commands import serve

    return serve(output, Path(folder), mode == "shown")


def _fault(kind: type[BaseException], trace: TracebackType | None) -> str:
    """Without the error's own message, which may quote a session."""
    places = [f" in {Path(frame.filename).name}, line {frame.lineno}" for frame in traceback.extract_tb(trace)]
    return f"the browser failed with {kind.__name__}{''.join(places[-1:])}"
