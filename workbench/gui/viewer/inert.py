"""A web page that runs none of its scripts and reaches nothing but its own saved resources.

Each of these is needed: an off-the-record profile with a scheme of our own, scripts off, an interceptor, a refusal
to navigate, a content security policy, and the resolver flag in start.py.
"""

from __future__ import annotations

from PySide6.QtCore import QBuffer, QByteArray, QObject, QUrl
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

from workbench.gui.viewer.served import SCHEME, Served

_POLICY = (
    f"default-src 'none'; img-src {SCHEME}: data:; font-src {SCHEME}: data:; "
    f"style-src {SCHEME}: data: 'unsafe-inline'; form-action 'none'; base-uri 'none'"
)
_OFF = ("JavascriptEnabled", "PluginsEnabled", "PdfViewerEnabled", "AutoLoadIconsForPage", "ErrorPageEnabled")
_ALSO_OFF = ("NavigateOnDropEnabled", "LocalStorageEnabled", "FocusOnNavigationEnabled", "WebGLEnabled")


def register_scheme() -> None:
    """This must come before the QApplication."""
    scheme = QWebEngineUrlScheme(SCHEME.encode())
    scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
    scheme.setFlags(QWebEngineUrlScheme.Flag.SecureScheme | QWebEngineUrlScheme.Flag.CorsEnabled)
    QWebEngineUrlScheme.registerScheme(scheme)


class _Handler(QWebEngineUrlSchemeHandler):
    served: Served | None = None

    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        resource = self.served.resource(job.requestUrl().toString()) if self.served else None
        if resource is None:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)
            return
        buffer = QBuffer(job)
        buffer.setData(resource.content)
        # The value must be a list, or the policy is silently off.
        job.setAdditionalResponseHeaders({QByteArray(b"Content-Security-Policy"): [QByteArray(_POLICY.encode())]})  # type: ignore[dict-item]
        job.reply(resource.media_type.encode(), buffer)


class _Interceptor(QWebEngineUrlRequestInterceptor):
    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        info.block(info.requestUrl().scheme() not in (SCHEME, "data"))


class InertProfile(QWebEngineProfile):
    def __init__(self) -> None:
        super().__init__()
        self.handler = _Handler(self)
        self._interceptor = _Interceptor(self)
        self.installUrlSchemeHandler(SCHEME.encode(), self.handler)
        self.setUrlRequestInterceptor(self._interceptor)
        for name in (*_OFF, *_ALSO_OFF):
            self.settings().setAttribute(getattr(QWebEngineSettings.WebAttribute, name), False)


class InertPage(QWebEnginePage):
    def __init__(self, profile: InertProfile, parent: QObject) -> None:
        super().__init__(profile, parent)
        self._profile = profile
        self.address = ""

    def open(self, served: Served) -> None:
        self.address = served.root
        self._profile.handler.served = served
        self.load(QUrl(self.address))

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, main: bool) -> bool:
        return main and kind == QWebEnginePage.NavigationType.NavigationTypeTyped and QUrl(url) == QUrl(self.address)

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, text: str, line: int, source: str
    ) -> None:
        """Every blocked resource is reported here, and none of it is news."""
