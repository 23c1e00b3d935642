"""What is sent to an address besides a plain GET: headers, and a body to post."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

SECRET = re.compile(r"\{secret:([a-z0-9_]+)\}")  # stands where a secret was, which the rules never hold
HEADER_NAME = r"^[A-Za-z0-9!#$%&'*+.^_`|~-]+$"
HEADER_VALUE = r"^[^\x00-\x08\x0a-\x1f\x7f]*$"
_TAG = re.compile(r"#request-\d+$")  # tells apart the requests that go to one address


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, hide_input_in_errors=True)

    url: str  # one of the route's addresses
    headers: dict[Annotated[str, Field(pattern=HEADER_NAME)], Annotated[str, Field(pattern=HEADER_VALUE)]] = {}
    query: dict[str, str] = {}  # the keys that were taken out of its address
    body: str | None = None  # with one, it is a POST
    secrets: SkipJsonSchema[dict[str, str]] = Field(default={}, exclude=True, repr=False)  # only while it is fetched

    @property
    def secret_names(self) -> list[str]:
        texts = [*self.headers.values(), *self.query.values(), self.body or ""]
        return list(dict.fromkeys(name for text in texts for name in SECRET.findall(text)))

    def with_secrets(self, secrets: Mapping[str, str]) -> Request:
        """Return it with those of these secrets that it has a place for, and no others."""
        return self.model_copy(
            update={"secrets": {name: secrets[name] for name in self.secret_names if name in secrets}}
        )

    def variable(self, name: str) -> str:
        """Return the variable that an exported scraper takes a secret from. Each host has its own."""
        return re.sub(r"[^A-Z0-9]", "_", f"WORKBENCH_SECRET_{urlsplit(self.url).hostname}_{name}".upper())


def site_and_port(url: str) -> tuple[str, str]:
    """Return what two addresses must share for one's headers to go to the other."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", ""
    return parts.scheme.lower(), parts.netloc.rpartition("@")[2].lower()


def tag_of(url: str) -> str:
    found = _TAG.search(url)
    return found[0] if found else ""


def request_for(requests: Sequence[Request], url: str, is_linked: bool = False) -> Request | None:
    """Return what to send to an address: its own request, or that of the list which it is a later page of.

    Any other address of the same site gets the headers and keys, and no body.
    """
    path, query = urlsplit(url).path, set(parse_qsl(urlsplit(url).query))

    def nearness(request: Request) -> tuple[bool, bool, int]:
        own = urlsplit(request.url)
        is_same_list = own.path == path and tag_of(request.url) == tag_of(url) and not is_linked
        return is_same_list, request.url == url, len(query.intersection(parse_qsl(own.query)))

    at_site = [request for request in requests if site_and_port(request.url) == site_and_port(url)]
    nearest = max(at_site, key=nearness, default=None)
    if nearest is None or nearness(nearest)[0]:
        return nearest
    return nearest.model_copy(update={"body": None})
