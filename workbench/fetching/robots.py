"""A site's robots.txt, as RFC 9309 reads it."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench.fetching.addresses import FetchError
from workbench.fetching.messages import Response

if TYPE_CHECKING:
    from protego import Protego

AGENT = "CorrectionWorkbench"
MOST_BYTES = 512 * 1024  # are read of a longer file
_KEPT_SECONDS = 3600
_FAILURE_KEPT_SECONDS = 60


@dataclass(frozen=True)
class Robots:
    """A missing file allows everything, and one that cannot be had allows nothing."""

    rules: Protego | None
    failure: str = ""  # why there are no rules
    read_at: float = field(default_factory=time.monotonic)

    @staticmethod
    def of(response: Response) -> Robots:
        from protego import Protego  # slow to import

        if response.status >= 500 or response.may_pass:
            return Robots(None, f"Its robots.txt answered with status {response.status}, which closes it to robots.")
        content = response.content
        if len(content) > MOST_BYTES:  # half a line could allow more than the whole one
            whole_lines = max(content.rfind(b"\n", 0, MOST_BYTES), content.rfind(b"\r", 0, MOST_BYTES)) + 1
            content = content[:whole_lines]
        return Robots(Protego.parse(content.decode("utf-8-sig", "replace")))

    @property
    def is_fresh(self) -> bool:
        kept = _FAILURE_KEPT_SECONDS if self.rules is None else _KEPT_SECONDS
        return time.monotonic() < self.read_at + kept

    @property
    def delay(self) -> float:
        if self.rules is None:
            return 0.0
        return self.rules.crawl_delay(AGENT) or 0.0

    def allows(self, url: str) -> bool:
        if self.rules is None:
            raise FetchError(f"{url} was not fetched. {self.failure}")
        return bool(self.rules.can_fetch(url, AGENT))
