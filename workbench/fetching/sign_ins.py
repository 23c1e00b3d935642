"""A sign-in as a browser keeps it, its private file, and the signs that it has expired."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import quote, unquote

import platformdirs
from pydantic import BaseModel, ValidationError

from workbench.fetching.addresses import FetchError, origin_of
from workbench.fetching.live_page import LivePage
from workbench.files import replacing

_HIDDEN = "(secret)"
_SHORTEST_SECRET = 12
_SECRET_WORD = r"token|secret|passw|csrf|xsrf|jwt|bearer|authorization|api_?key|session_?key"
_SECRET_NAME = rf"[\w.-]{{0,40}}?(?:{_SECRET_WORD})[\w.-]{{0,40}}"
_NAMES_SECRET = re.compile(r"token|secret|passw|csrf|xsrf|jwt|auth|api_?key|sess|sid\b|login|remember", re.IGNORECASE)
_BEFORE_SECRET = rf'"{_SECRET_NAME}"\s*:\s*|name="{_SECRET_NAME}"[^<>]{{0,80}}? (?:value|content)='
_NAMED_VALUE = re.compile(rf'(?:{_BEFORE_SECRET})"((?=[^"\s]*\d)[^"\s]{{16,}})"', re.IGNORECASE)
_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*")


def private_folder(name: str) -> Path:
    """The user's own, wherever the store is."""
    return platformdirs.user_data_path("correction-workbench", appauthor=False) / name


class SessionExpired(FetchError):
    def __init__(self, url: str, sign: str) -> None:
        super().__init__(f"The session for {url} has expired: {sign}. Sign in again.")


class Cookie(BaseModel):
    name: str
    value: str
    domain: str  # with a leading dot if it is for subdomains too
    path: str
    secure: bool
    http_only: bool
    same_site: int
    expires: int | None

    @property
    def place(self) -> tuple[str, str, str]:
        return self.domain, self.path, self.name


class Storage(BaseModel):
    local: dict[str, str]
    tab: dict[str, str]


class Session(BaseModel):
    origin: str = ""  # of the address that it was made for
    cookies: list[Cookie] = []
    storage: dict[str, Storage] = {}  # by origin
    sign_in_pages: list[str] = []  # where a password was typed, with no query
    asks_password: bool = False
    offers_sign_in: bool = False

    @staticmethod
    def of(page: LivePage) -> Session:
        """As it is in the browser now."""
        session = Session.model_validate(page.ask("session"))
        for signs in page.call("signIn"):
            session.storage[signs["origin"]] = Storage.model_validate(signs["storage"])
            session.asks_password = signs["asks_password"]
            session.offers_sign_in = signs["offers_sign_in"]
        return session

    @staticmethod
    def read(file: Path, url: str) -> Session:
        try:
            return Session.model_validate_json(file.read_bytes())
        except (OSError, ValidationError):  # pydantic's message would quote the secrets
            raise FetchError(
                f"{url} needs a sign-in, and none is kept for this user on this computer. Sign in again."
            ) from None

    def write(self, file: Path) -> None:
        try:
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FetchError(f"The session cannot be kept in {file.parent}: {error.strerror}.") from None
        with replacing(file, private=True) as partial:
            partial.write_text(self.model_dump_json(), encoding="utf-8")

    def renewed_by(self, now: Session) -> Session:
        """Sites renew their keys as they are used. What is new, such as the trace of a step, is not kept."""
        renewed = self.model_copy(deep=True)
        cookies = {cookie.place: cookie for cookie in now.cookies}
        renewed.cookies = [cookies.get(cookie.place, cookie) for cookie in self.cookies]
        for origin in self.storage.keys() & now.storage.keys():
            kept, present = renewed.storage[origin], now.storage[origin]
            kept.local = {key: present.local.get(key, value) for key, value in kept.local.items()}
            kept.tab = {key: present.tab.get(key, value) for key, value in kept.tab.items()}
        return renewed

    def is_for(self, url: str) -> bool:
        """A linked page of another site may well offer a sign-in of its own."""
        return self.origin == origin_of(url)

    def expiry_sign(self, now: Session) -> str:
        """What the page shows now that it did not when the analyst had signed in."""
        if now.asks_password and not self.asks_password:
            return "the site asks for a password"
        if now.offers_sign_in and not self.offers_sign_in:
            return "the site offers to sign in"
        return ""

    def secrets(self) -> set[str]:
        """Other cookies and stored values may be the page's data too, such as the id of the last fund seen."""
        found = set()
        for cookie in self.cookies:
            if cookie.http_only or _NAMES_SECRET.search(cookie.name):
                found |= {cookie.value, unquote(cookie.value)}
        for storage in self.storage.values():
            for key, value in (storage.local | storage.tab).items():
                found.update(_NAMED_VALUE.findall(value))
                if _NAMES_SECRET.search(key) and " " not in value:
                    found.add(value.strip('"'))
        found |= {quote(secret, safe="") for secret in found}
        return {secret for secret in found if len(secret) >= _SHORTEST_SECRET}


def without_secrets(text: str, secrets: set[str]) -> str:
    """A page that was signed in to may repeat its keys in its markup, its replies and its address."""
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, _HIDDEN)
    text = _NAMED_VALUE.sub(lambda found: found[0].replace(f'"{found[1]}"', f'"{_HIDDEN}"'), text)
    return _WEB_TOKEN.sub(_HIDDEN, text)


def file_without_secrets(content: bytes, secrets: set[str]) -> bytes:
    """Only the session's own: another value that is named as a token may be data, or lead to the next page."""
    for secret in sorted(secrets, key=len, reverse=True):
        content = content.replace(secret.encode(errors="replace"), _HIDDEN.encode())
    return content


def without_query(url: str) -> str:
    return re.split("[?#]", url)[0]
