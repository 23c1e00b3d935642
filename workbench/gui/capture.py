"""Load a live page with its scripts, and save it once it has settled. This runs in a process of its own."""

from __future__ import annotations

import os
import time
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtWebEngineCore import QWebEngineLoadingInfo, QWebEnginePage, QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

from workbench.fetching.client import AGENT
from workbench.fetching.renderer import LOGIN_VARIABLE
from workbench.logins import with_login

_POLL_MS = 250
_QUIET_POLLS = 5
_LONGEST_SETTLING = 15.0


class _Quiet(QWebEnginePage):
    """Nobody is there to answer a page's dialogs."""

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        pass

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        return False

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, main: bool) -> bool:
        return QUrl(url).scheme() in ("http", "https") or not main


def capture_page(url: str, output: Path) -> int:
    """Write the final URL on one line, then the HTML. Chromium's own MHTML would drop the JSON-LD."""
    app = QApplication(["workbench"])
    profile = QWebEngineProfile(app)
    profile.setHttpUserAgent(f"{profile.httpUserAgent()} {AGENT}")
    view = QWebEngineView()
    timer = QTimer(interval=_POLL_MS)
    seen: list[int] = []
    page = _Quiet(profile, view)
    view.setPage(page)
    deadline = 0.0

    def loading(info: QWebEngineLoadingInfo) -> None:
        nonlocal deadline
        timer.stop()
        if info.status() == QWebEngineLoadingInfo.LoadStatus.LoadFailedStatus:
            print(f"{info.errorString() or 'it failed'} ({info.errorCode()})", flush=True)
            os._exit(1)
        if info.status() != QWebEngineLoadingInfo.LoadStatus.LoadStartedStatus:
            deadline = time.monotonic() + _LONGEST_SETTLING
            timer.start()

    def polled(html: str) -> None:
        seen.append(hash(html))
        if seen[-_QUIET_POLLS:] == [hash(html)] * _QUIET_POLLS or time.monotonic() > deadline:
            partial = output.with_suffix(".part")
            partial.write_text(f"{page.url().toEncoded().toStdString()}\n{html}", encoding="utf-8", errors="replace")
            partial.replace(output)
            os._exit(0)  # there is nothing to tidy, and Chromium is slow to do it

    page.loadingChanged.connect(loading)
    timer.timeout.connect(lambda: page.toHtml(polled))
    view.resize(1280, 2000)
    view.show()
    page.load(QUrl(with_login(url, os.environ.get(LOGIN_VARIABLE))))
    return app.exec()


def capture(*arguments: str) -> int:
    from workbench.gui import start

    return start.capture(*arguments)
