"""The SDK's client for an endpoint, sending nothing but what was meant for it."""

from __future__ import annotations

import ipaddress
import socket
from urllib.parse import urlsplit

import httpx2
import openai

from workbench.certificates import named_authorities
from workbench.llm.replies import Failure
from workbench.llm.settings import Endpoint
from workbench.proxies import proxy_for

_SENT_HEADERS = {"host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"}
_SDK_HEADER = "x-stainless-raw-response"  # the SDK reads this back from its own request


def sdk_client(endpoint: Endpoint, timeout: float) -> openai.AsyncOpenAI:
    """Left to itself, the SDK sends the key and headers in OPENAI_ variables to any endpoint, and follows redirects.

    It also puts its paths after the query of a base URL.
    """
    named_authorities()  # httpx2 reads that file by itself, but does not explain a bad one
    key = endpoint.key or "none"
    base_url, _, query = endpoint.base_url.partition("?")

    async def own_parts_only(request: httpx2.Request) -> None:
        for name in set(request.headers) - _SENT_HEADERS - {_SDK_HEADER}:
            del request.headers[name]
        request.headers["Authorization"] = f"Bearer {key}"
        if query:
            request.url = request.url.copy_with(query=query.encode())

    http = openai.DefaultAsyncHttpxClient(
        transport=httpx2.AsyncHTTPTransport(proxy=_proxy(base_url)),
        follow_redirects=False,
        event_hooks={"request": [own_parts_only], "response": [_no_retry_without_quota]},
    )
    return openai.AsyncOpenAI(base_url=base_url, api_key=key, timeout=timeout, http_client=http)


async def _no_retry_without_quota(response: httpx2.Response) -> None:
    if response.status_code == 429:
        await response.aread()
        if Failure(429, response.text).is_out_of_quota:
            response.headers["x-should-retry"] = "false"


def _proxy(url: str) -> str | None:
    """What goes to a model on this machine must not leave it."""
    if _is_this_machine(urlsplit(url).hostname or ""):
        return None
    return proxy_for(url)


def _is_this_machine(host: str) -> bool:
    if f".{host}".rstrip(".").endswith(".localhost"):
        return True
    try:
        found = socket.getaddrinfo(host, None)
    except OSError:
        return False
    for info in found:
        address = ipaddress.ip_address(str(info[4][0]).removeprefix("::ffff:"))
        if address.is_loopback or address.is_unspecified:
            return True
    return False
