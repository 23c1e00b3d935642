"""A web view that runs a site's scripts and reaches the network. It exists only in the browser's own process."""

from __future__ import annotations

import json
import secrets
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from PySide6.QtCore import QSize, QTimer, QUrl, Signal
from PySide6.QtNetwork import QAuthenticator, QSslCertificate
from PySide6.QtWebEngineCore import (
    QWebEngineDownloadRequest,
    QWebEngineFrame,
    QWebEngineLoadingInfo,
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineProfileBuilder,
    QWebEngineScript,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)
from PySide6.QtWebEngineWidgets import QWebEngineView

from workbench.certificates import named_authorities
from workbench.fetching.client import AGENT
from workbench.gui.live_cookies import Cookies, PlainCookie
from workbench.gui.theme import resource_text
from workbench.runtime.documents.limits import MAX_BYTES

DESKTOP = QSize(1280, 900)
_OURS = QWebEngineScript.ScriptWorldId.ApplicationWorld
_SCRIPTS = ("reading", "controls", "lists", "saving", "sessions", "recording")
_ABORTED = -3  # Chromium's number for a load that gave way to a download or to another load
_Status = QWebEngineLoadingInfo.LoadStatus
_Downloading = QWebEngineDownloadRequest.DownloadState


def _text(url: QUrl) -> str:
    return url.toEncoded().toStdString()


class _Page(QWebEnginePage):
    """No dialog of a page's can keep it waiting."""

    def __init__(self, profile: QWebEngineProfile, view: LiveView) -> None:
        super().__init__(profile, view)
        self._view = view
        self.settings().setAttribute(QWebEngineSettings.WebAttribute.ErrorPageEnabled, False)
        self.settings().setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        self._view.alerted.emit(message)

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        return self._view.confirm(" ".join(message.split()))

    def javaScriptPrompt(self, origin: QUrl | str, message: str, default: str) -> tuple[bool, str]:
        return False, ""

    def chooseFiles(
        self, mode: QWebEnginePage.FileSelectionMode, old: Iterable[str], types: Iterable[str]
    ) -> list[str]:
        return []

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        if message.startswith(self._view.word):
            self._view.recorded.emit(message.removeprefix(self._view.word))

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, main: bool) -> bool:
        url = QUrl(url)
        if not main or url.scheme() == "blob":
            return True
        return url.scheme() in ("http", "https") and self._view.may_open(_text(url))


class _ScriptRequests(QWebEngineUrlRequestInterceptor):
    """A page cannot see the modules that it is still importing."""

    def __init__(self, view: LiveView) -> None:
        super().__init__(view)
        self.urls: set[str] = set()

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        if info.resourceType() == QWebEngineUrlRequestInfo.ResourceType.ResourceTypeMainFrame:
            self.urls.clear()
        if info.resourceType() == QWebEngineUrlRequestInfo.ResourceType.ResourceTypeScript:
            self.urls.add(_text(info.requestUrl()))


class LiveView(QWebEngineView):
    recorded = Signal(str)  # JSON from recording.js
    alerted = Signal(str)
    downloaded = Signal(str)  # a file's name

    def __init__(self, folder: Path, may_open: Callable[[str], bool]) -> None:
        super().__init__()
        self.may_open = may_open
        self.word = secrets.token_hex(16)
        self.records = False
        self.confirm: Callable[[str], bool] = self.confirm_expected
        self.new_window: Callable[[QWebEngineNewWindowRequest], None] = self.open_here
        self._folder = folder
        self._scripts = _ScriptRequests(self)
        self._profile: QWebEngineProfile | None = None
        self._login = (QUrl(), "")
        self._forget_page()

    def _forget_page(self) -> None:
        self._loading = self._crashed = self._is_locked = False
        self._asked_at = time.time()
        self._error = 0
        self._failed_url = ""
        self._expected: str | None = None
        self._declined = ""
        self._download: QWebEngineDownloadRequest | None = None

    def start_afresh(self, cookies: list[PlainCookie], storage: dict[str, Any]) -> None:
        """A profile that is kept in memory, and knows nothing but this."""
        earlier = self._profile
        builder = QWebEngineProfileBuilder()
        builder.setAdditionalTrustedCertificates(_authorities())
        profile = self._profile = builder.createProfile("", self)  # with no name, it is off the record
        profile.setHttpUserAgent(f"{profile.httpUserAgent()} {AGENT}")
        profile.setUrlRequestInterceptor(self._scripts)
        profile.downloadRequested.connect(self._take_download)
        self._cookies = Cookies(profile, cookies)
        ours = ['"use strict";', f"const WORDS = {resource_text('browser/words.json')};"]
        ours += [resource_text(f"browser/{name}.js") for name in _SCRIPTS]
        if self.records:
            ours.append(f"startRecording({json.dumps(self.word)});")
        ours.append(f"restore({json.dumps(storage)});")
        _inject(profile, "\n".join(ours), _OURS)
        _inject(profile, resource_text("browser/requests.js"), QWebEngineScript.ScriptWorldId.MainWorld)
        self._replace_page()
        if earlier:
            earlier.deleteLater()
        self._forget_page()

    def _replace_page(self) -> None:
        page = self.new_page()
        page.loadingChanged.connect(self._note_loading)
        page.renderProcessTerminated.connect(self._note_crash)
        self.setPage(page)  # which deletes the one before

    def new_page(self) -> QWebEnginePage:
        assert self._profile is not None
        page = _Page(self._profile, self)
        page.authenticationRequired.connect(self._authenticate)
        page.newWindowRequested.connect(lambda request: self.new_window(request))
        return page

    def open(self, url: str, login: str) -> None:
        if "#" in url and url.partition("#")[0] == _text(self.url()).partition("#")[0]:
            self._replace_page()  # or Chromium would only move within the page that is open
        self._forget_page()
        self._login = (QUrl(url), login)
        self._loading = True
        self.load(QUrl(url))

    def open_here(self, request: QWebEngineNewWindowRequest) -> None:
        """Only a step opens one. Any other is an advertisement."""
        if request.isUserInitiated() or self._expected is not None:
            self._loading = request.requestedUrl().scheme() in ("http", "https")
            self.load(request.requestedUrl())

    def expect(self, question: str) -> None:
        """A step is about to be taken, with the one question that may be answered OK."""
        self._expected = question
        self._declined = ""

    def confirm_expected(self, question: str) -> bool:
        if self._expected and question[:300] == self._expected:
            return True
        self._declined = question
        return False

    def _authenticate(self, url: QUrl, authenticator: QAuthenticator) -> None:
        """Once, and only to the scheme, host and port that the login was given for."""
        own, login = self._login
        if login and (url.scheme(), url.authority()) == (own.scheme(), own.authority()):
            name, _, password = login.partition(":")
            authenticator.setUser(unquote(name))
            authenticator.setPassword(unquote(password))
            self._login = (own, "")
        elif url in (own, self.page().requestedUrl()):  # Qt would try an empty login 32 times
            self._is_locked = True
            QTimer.singleShot(0, self.stop)

    def _note_loading(self, info: QWebEngineLoadingInfo) -> None:
        self._loading = info.status() == _Status.LoadStartedStatus
        self._error = 0
        self._failed_url = ""
        if info.status() == _Status.LoadFailedStatus and info.errorCode() != _ABORTED:
            self._error = info.errorCode()
            self._failed_url = _text(info.url())

    def _note_crash(self) -> None:
        self._crashed = True

    def download(self) -> None:
        self.page().download(self.url())

    def _take_download(self, download: QWebEngineDownloadRequest) -> None:
        self._loading = False
        url = download.url()
        if url.scheme() in ("http", "https") and not self.may_open(_text(url)):
            return
        if self._download:
            self._download.cancel()
        self._download = download
        self.downloaded.emit(download.suggestedFileName())
        download.setDownloadDirectory(str(self._folder))
        download.setDownloadFileName(f"download-{secrets.token_hex(4)}")
        download.receivedBytesChanged.connect(partial(_keep_within_limit, download))
        download.accept()

    def state(self) -> dict[str, object]:
        state: dict[str, object] = {
            "url": self._failed_url or _text(self.url()),
            "loading": self._loading,
            "opened_at": self._asked_at,
            "error": 401 if self._is_locked else self._error,
            "crashed": self._crashed,
            "declined": self._declined,
            "scripts": list(self._scripts.urls),
        }
        if download := self._download:
            state["download"] = {
                "url": _text(download.url()),
                "path": str(self._folder / download.downloadFileName()),
                "media_type": download.mimeType(),
                "cause": download.interruptReasonString(),
                "state": _progress(download),
            }
        return state

    def session(self) -> dict[str, object]:
        return {"cookies": self._cookies.all()}

    def screenshot(self) -> str:
        path = str(self._folder / "screenshot.png")
        self.grab().save(path)
        return path

    def call(self, reply: Callable[[object], None], function: str, values: list[object], patience: float) -> None:
        """In every frame. One that is being replaced may never answer."""
        frames = list(_frames(self.page().mainFrame()))
        answers: dict[int, object] = {}
        timer = QTimer(self, singleShot=True, interval=round(patience * 1000))
        is_open = True

        def finish() -> None:
            nonlocal is_open
            if is_open:
                is_open = False
                timer.deleteLater()
                reply({"complete": len(answers) == len(frames), "values": [answers[at] for at in sorted(answers)]})

        def take(position: int, text: str | None) -> None:
            answers[position] = json.loads(text or "null")
            if len(answers) == len(frames):
                finish()

        timer.timeout.connect(finish)
        timer.start()
        source = f"typeof answer === 'function' ? answer({json.dumps(function)}, {json.dumps(values)}) : ''"
        for position, frame in enumerate(frames):
            frame.runJavaScript(source, _OURS, partial(take, position))


@cache
def _authorities() -> list[QSslCertificate]:
    """Return the authorities that a plain fetch trusts. Chromium reads neither SSL_CERT_FILE nor Linux's own file."""
    path = named_authorities() or ssl.get_default_verify_paths().cafile
    if path is None:
        return []
    return QSslCertificate.fromData(Path(path).read_bytes())


def _frames(frame: QWebEngineFrame) -> Iterator[QWebEngineFrame]:
    yield frame
    for child in frame.children():
        yield from _frames(child)


def _inject(profile: QWebEngineProfile, source: str, world: QWebEngineScript.ScriptWorldId) -> None:
    script = QWebEngineScript()
    script.setSourceCode(source)
    script.setWorldId(world)
    script.setRunsOnSubFrames(True)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    profile.scripts().insert(script)


def _is_too_large(download: QWebEngineDownloadRequest) -> bool:
    return max(download.receivedBytes(), download.totalBytes()) > MAX_BYTES


def _keep_within_limit(download: QWebEngineDownloadRequest) -> None:
    if _is_too_large(download):
        download.cancel()


def _progress(download: QWebEngineDownloadRequest) -> str:
    if _is_too_large(download):
        return "too large"
    if download.state() == _Downloading.DownloadCompleted:
        return "done"
    if download.state() in (_Downloading.DownloadRequested, _Downloading.DownloadInProgress):
        return "running"
    return "failed"
