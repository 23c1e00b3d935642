"""A route's request as it is sent: with its days, its secrets and the number of its page filled in."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl, quote_plus, urlsplit

from workbench.fetching.addresses import FetchError
from workbench.fetching.messages import Response
from workbench.runtime.address_keys import LEFT_OUT
from workbench.runtime.key_signs import Sign, looks_random, sign_in_parameter
from workbench.runtime.rules.requests import SECRET, Request, site_and_port

_FORM = "application/x-www-form-urlencoded"


@dataclass(frozen=True, repr=False)
class Sending:
    """It goes to one site, and to no other that a redirect may lead to."""

    site: tuple[str, str] = ("", "")
    headers: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None
    hidden: tuple[str, ...] = ()  # secrets that a reply might repeat

    @staticmethod
    def of(request: Request, url: str, with_days: Callable[[str], str]) -> tuple[str, Sending]:
        """Return the address to ask for, and what to send to it."""

        def filled(text: str) -> str:
            return SECRET.sub(lambda place: _secret(request, place[1]), with_days(text))

        body = request.body
        if body is not None:
            url, body = _paged(url, request.url, body)
        sending = Sending(
            site_and_port(url),
            {name: filled(value) for name, value in request.headers.items()},
            {name: filled(value) for name, value in request.query.items()},
            None if body is None else filled(body).encode("utf-8", "replace"),
            _hidden(request.secrets),
        )
        return with_days(url), sending

    def at(self, url: str) -> Sending:
        """Return what of it may go to an address."""
        return self if site_and_port(url) == self.site else Sending(hidden=self.hidden)

    def after_redirect(self, status: int) -> Sending:
        return self if status in (307, 308) else replace(self, body=None)

    def address(self, url: str) -> str:
        """Return the address with the keys that were taken out of it, in place of any that it has."""
        return self._with_query(url, [f"{name}={key}" for name, key in self.query.items()])

    def without_keys(self, url: str) -> str:
        return self._with_query(url, [])

    def _with_query(self, url: str, keys: list[str]) -> str:
        if not self.query:
            return url
        parts = urlsplit(url)
        kept = [pair for pair in parts.query.split("&") if pair and pair.partition("=")[0] not in self.query]
        return parts._replace(query="&".join([*kept, *keys])).geturl()

    def all_headers(self, usual: Mapping[str, str]) -> dict[str, str]:
        """Return the usual headers with its own in their place. Only a body has a type."""
        headers = {name.lower(): (name, value) for name, value in (*usual.items(), *self.headers.items())}
        if self.body is None:
            headers.pop("content-type", None)
        else:
            headers.setdefault("content-type", ("Content-Type", _FORM))
        return dict(headers.values())

    def as_kept(self, response: Response, url: str) -> Response:
        """Return the reply as one from this address, without the secrets that it repeats."""
        content, headers = response.content, dict(response.headers)
        for secret in self.hidden:
            content = content.replace(secret.encode(), LEFT_OUT.encode())
            if "link" in headers:
                headers["link"] = headers["link"].replace(secret, LEFT_OUT)
        return Response(self.without_keys(url), response.status, headers, content)


PLAIN_GET = Sending()


def _secret(request: Request, name: str) -> str:
    if name not in request.secrets:
        raise FetchError(
            f"The request for {request.url} lacks its {name}. In the workbench, paste its “Copy as cURL” again. "
            f"For an exported scraper, set {request.variable(name)}."
        )
    return request.secrets[name]


def _hidden(secrets: Mapping[str, str]) -> tuple[str, ...]:
    """Return those that are secrets by both name and form. Any other may be a value that the records need too."""
    named = list(secrets.items())
    named += [(name, value.strip('"')) for name, value in re.findall(r"([^=; ]+)=([^;]+)", secrets.get("cookie", ""))]
    values = [value.split()[-1] for name, value in named if value.split() and _is_named_so(name, value)]
    return tuple(filter(looks_random, values))


def _is_named_so(name: str, value: str) -> bool:
    return sign_in_parameter(name, value) in (Sign.NAME, Sign.HINT)


def _paged(url: str, first: str, body: str) -> tuple[str, str]:
    """Return a later page's address and body. What it adds to the first address goes into the body, if that has it."""
    parts = urlsplit(url)
    own = dict(parse_qsl(urlsplit(first).query, keep_blank_values=True))
    kept = []
    for pair in filter(None, parts.query.split("&")):
        [(name, value)] = parse_qsl(pair, keep_blank_values=True) or [("", "")]
        changed = None if name in own else _with_value(body, name, value)
        if changed is None:
            kept.append(pair)
        else:
            body = changed
    is_moved = "&".join(kept) != parts.query
    return parts._replace(query="&".join(kept)).geturl() if is_moved else url, body


def _with_value(body: str, name: str, value: str) -> str | None:
    """Return a form or a JSON text with another value in one field, or None if it has no such field."""
    if found := re.search(rf'"{re.escape(name)}"\s*:\s*(null|-?\d+|"[^"\\]*")', body):
        written = value if value.isdecimal() and not found[1].startswith('"') else json.dumps(value)
    elif found := re.search(rf"(?:^|&){re.escape(quote_plus(name))}=([^&]*)", body):
        written = quote_plus(value)
    else:
        return None
    return body[: found.start(1)] + written + body[found.end(1) :]
