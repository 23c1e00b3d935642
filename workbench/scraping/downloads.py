"""The workbench's client on Scrapy's downloader. Robots.txt, delays, logins and retries stay the client's."""

from __future__ import annotations

import asyncio
import os
import ssl
from collections.abc import Mapping
from concurrent.futures import CancelledError, wait
from threading import Event

import certifi
import scrapy
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest

from workbench.certificates import VARIABLE, named_authorities
from workbench.fetching.addresses import FetchError, Reach, host_of
from workbench.fetching.client import Client, Manners
from workbench.fetching.messages import PassingError, Response
from workbench.runtime.errors import Cancelled

SLOT = "workbench"  # it has no delay of its own
_AS_ASKED = {"download_slot": SLOT, "dont_redirect": True, "dont_retry": True, "dont_obey_robotstxt": True}


def name_authorities() -> None:
    """Tell Scrapy which authorities to trust. Its OpenSSL is not Python's, and finds none by itself on Windows."""
    os.environ[VARIABLE] = named_authorities() or ssl.get_default_verify_paths().cafile or certifi.where()


class ScrapyClient(Client):
    """It is used on a thread of its own, and waits there while Scrapy's loop downloads."""

    def __init__(self, crawler: Crawler, loop: asyncio.AbstractEventLoop, cancel: Event, manners: Manners) -> None:
        super().__init__(cancel, manners)
        self._crawler = crawler
        self._loop = loop

    def close(self) -> None:
        """The connections are Scrapy's."""

    def exchange(self, url: str, reach: Reach, headers: Mapping[str, str], limit: int, body: bytes | None) -> Response:
        is_direct = reach.proxy(url) is None
        allowed = reach.addresses(host_of(url)) if is_direct else []
        meta = _AS_ASKED | {
            "dont_merge_cookies": "cookie" in map(str.lower, headers)
        }  # or Scrapy would drop that header
        method = "GET" if body is None else "POST"
        try:
            reply = self._download(scrapy.Request(url, method=method, headers=dict(headers), body=body, meta=meta))
        except (Cancelled, CancelledError):
            raise Cancelled from None
        except (DownloadCancelledError, IgnoreRequest, ValueError) as error:
            raise FetchError(f"{url} could not be fetched: {_cause(error)}.") from None
        except Exception as error:  # each download handler has its own
            raise PassingError(f"{url} could not be fetched: {_cause(error)}.") from None
        reached = reply.ip_address and str(reply.ip_address)
        if is_direct and reached and reached not in allowed and "proxy" not in reply.meta:
            reach.guard(host_of(url), reach.public(reached))  # Scrapy looked the name up again, and got another answer
        fields = {
            name.decode("latin-1").lower(): b", ".join(values).decode("utf-8", "replace")
            for name, values in reply.headers.items()
            if values
        }
        return Response(url, reply.status, fields, reply.body[: limit + 1])

    def _download(self, request: scrapy.Request) -> scrapy.http.Response:
        async def download() -> scrapy.http.Response:
            assert self._crawler.engine
            reply = await self._crawler.engine.download_async(request)
            reply.request = reply.request or request
            return reply

        if self.cancel.is_set():
            raise Cancelled
        future = asyncio.run_coroutine_threadsafe(download(), self._loop)
        while not wait([future], timeout=0.2).done:
            if self.cancel.is_set():
                raise Cancelled
        return future.result()


def _cause(error: Exception) -> str:
    return str(error).rstrip(".") or type(error).__name__
