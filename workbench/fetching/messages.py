"""What is asked of a site, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from workbench.fetching.addresses import FetchError


class PassingError(FetchError):
    """Another try may succeed."""


@dataclass(frozen=True)
class Validators:
    """What names the copy that we hold. They belong to one address: the one after any redirects."""

    url: str | None
    etag: str | None = None
    modified: str | None = None

    def headers_for(self, url: str) -> dict[str, str]:
        headers = {}
        if url == self.url and self.etag:
            headers["If-None-Match"] = self.etag
        if url == self.url and self.modified:
            headers["If-Modified-Since"] = self.modified
        return headers


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: Mapping[str, str]  # by lower-case name
    content: bytes

    @property
    def redirects(self) -> bool:
        return self.status in (301, 302, 303, 307, 308) and "location" in self.headers

    @property
    def may_pass(self) -> bool:
        return self.status in (429, 500, 502, 503, 504)

    @property
    def retry_after(self) -> float:
        """In seconds. A date is taken against the site's own clock, if it says what that shows."""
        value = self.headers.get("retry-after", "").strip()
        if value.isdecimal():
            return float(value)
        if moment := _moment(value):
            now = _moment(self.headers.get("date", "")) or datetime.now(UTC)
            return (moment - now).total_seconds()
        return 0.0


def _moment(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime  # slow to import

    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC)
    return None
