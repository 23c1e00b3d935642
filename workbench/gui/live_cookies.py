"""The cookies of a live view, as plain data."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QDateTime, QObject, QUrl
from PySide6.QtNetwork import QNetworkCookie
from PySide6.QtWebEngineCore import QWebEngineProfile

PlainCookie = dict[str, Any]


class Cookies(QObject):
    """Qt cannot list a profile's cookies, so they are followed as they come and go."""

    def __init__(self, profile: QWebEngineProfile, kept: list[PlainCookie]) -> None:
        super().__init__(profile)
        self._known: dict[tuple[str, str, str], PlainCookie] = {}
        store = profile.cookieStore()
        store.cookieAdded.connect(self._add)
        store.cookieRemoved.connect(self._remove)
        for plain in kept:
            scheme = "https" if plain["secure"] else "http"
            store.setCookie(_cookie(plain), QUrl(f"{scheme}://{plain['domain'].lstrip('.')}"))

    def all(self) -> list[PlainCookie]:
        return list(self._known.values())

    def _add(self, cookie: QNetworkCookie) -> None:
        self._known[_place(cookie)] = _plain(cookie)

    def _remove(self, cookie: QNetworkCookie) -> None:
        self._known.pop(_place(cookie), None)


def _place(cookie: QNetworkCookie) -> tuple[str, str, str]:
    return cookie.domain(), cookie.path(), bytes(cookie.name().data()).decode("latin-1")


def _plain(cookie: QNetworkCookie) -> PlainCookie:
    domain, path, name = _place(cookie)
    return {
        "name": name,
        "value": bytes(cookie.value().data()).decode("latin-1"),
        "domain": domain,
        "path": path,
        "secure": cookie.isSecure(),
        "http_only": cookie.isHttpOnly(),
        "same_site": cookie.sameSitePolicy().value,
        "expires": None if cookie.isSessionCookie() else cookie.expirationDate().toSecsSinceEpoch(),
    }


def _cookie(plain: PlainCookie) -> QNetworkCookie:
    cookie = QNetworkCookie(plain["name"].encode("latin-1"), plain["value"].encode("latin-1"))
    if plain["domain"].startswith("."):  # naming any other would open it to subdomains
        cookie.setDomain(plain["domain"])
    cookie.setPath(plain["path"])
    cookie.setSecure(plain["secure"])
    cookie.setHttpOnly(plain["http_only"])
    cookie.setSameSitePolicy(QNetworkCookie.SameSite(plain["same_site"]))
    if plain["expires"] is not None:
        cookie.setExpirationDate(QDateTime.fromSecsSinceEpoch(plain["expires"]))
    return cookie
