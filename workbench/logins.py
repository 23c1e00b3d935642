"""A login is the "name:password" before the host in a URL. It is taken off wherever a URL comes in."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.runtime.documents.page import Page

_IN_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*://)([^/?#]*)@")
_IN_TEXT = re.compile(r'(?<=://)[^/?#\s"]*@')
_ANY_FORM = re.compile(r"(?<=://).*@")
# Before the sign stands name:password, or a host with no dot, which is what follows an @ in the password.
_CUT_SHORT = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://(?:[^/?#:\[]*:[^/?#]*|[^/?#:.]*)[/?#].*@")

HOW_TO_ESCAPE = "In a name or password, write # as %23, / as %2F, ? as %3F and @ as %40."


def login_of(url: str) -> str:
    if match := _IN_URL.match(url):
        return match[2]
    return ""


def may_have_broken_login(url: str) -> bool:
    """Return whether the URL reads as name:password@host with a #, / or ? in the password, which ends a host early."""
    return bool(_CUT_SHORT.match(url))


def without_login(url: str) -> str:
    if match := _IN_URL.match(url):
        return match[1] + url[match.end() :]
    return url


def with_login(url: str, login: str | None) -> str:
    if not login:
        return url
    return url.replace("://", f"://{login}@", 1)


def without_logins(text: str) -> str:
    """A text without the login of any URL in it."""
    return _IN_TEXT.sub("", text)


def safe_to_show(malformed: str) -> str:
    """In what is no valid URL, a password may hold any character."""
    return _ANY_FORM.sub("", malformed)


def page_without_login(page: Page) -> Page:
    """A browser may have saved the login with the page's address."""
    if page.url and login_of(page.url):
        return replace(page, url=without_login(page.url))
    return page
