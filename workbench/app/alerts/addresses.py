"""Where alerts go. Any part of an address may be a secret, its host too, so only its scheme is ever shown."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.runtime.errors import WorkbenchError

VARIABLE = "WORKBENCH_NOTIFY"
_SCHEME = re.compile(r"([a-z][a-z0-9]{0,31})://", re.IGNORECASE)
_BETWEEN = re.compile(r"(?<![\s,;])[\s,;]+(?=[a-z0-9]{1,32}://)", re.IGNORECASE)


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    origin: str  # where it was given

    def __str__(self) -> str:
        if scheme := _SCHEME.match(self.url):
            return f"{scheme[1]}://… ({self.origin})"
        return f"an address with no scheme ({self.origin})"

    @property
    def digest(self) -> str:
        """What the store knows it by."""
        return hashlib.sha256(self.url.encode(errors="replace")).hexdigest()[:16]


def split_addresses(text: str) -> list[str]:
    """Spaces, commas or semicolons stand between several, as in apprise."""
    return list(filter(None, _BETWEEN.split(text.strip())))


def given_addresses(texts: Sequence[str], origin: str) -> list[Address]:
    """Only their form is checked, since apprise takes a second to load."""
    addresses = []
    for text in texts:
        if not _SCHEME.match(text.strip()):
            raise WorkbenchError(
                f"{origin} takes an address that starts with its service, as in slack://… or mailto://…"
            )
        addresses += [Address(url, origin) for url in split_addresses(text)]
    return addresses


def addresses_of_the_environment() -> list[Address]:
    """A bad one stops no run: it is reported when there is something to send."""
    return [Address(url, VARIABLE) for url in split_addresses(os.environ.get(VARIABLE, ""))]
