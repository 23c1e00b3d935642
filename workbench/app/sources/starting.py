"""Make sources from nothing but what was pasted or dropped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from workbench.app.jobs import Job
from workbench.app.sources import browsing, catalog
from workbench.app.sources.catalog import Added
from workbench.app.sources.curl import request_of
from workbench.app.sources.curl_words import commands_in, has_commands, is_command
from workbench.fetching.addresses import host_of
from workbench.runtime.documents.addresses import as_web
from workbench.runtime.errors import Cancelled, WorkbenchError
from workbench.runtime.rules.schema import Schema
from workbench.store.store import Store

_URL_IN_TEXT = re.compile(
    r"""(?:https?|webcals?)://(?:\[[\da-f:]+\])?(?:(?![,;]https?://|\]\()[^\s<>"“”|])+""", re.IGNORECASE
)
_BARE_ADDRESS = re.compile(r"www\.\S+|(?:[a-z\d-]+\.)+[a-z]{2,}/\S*")


class Opening(Enum):
    """How the pages at an address are opened, as the choice says it."""

    PLAIN = "Just fetch the page"
    RENDERED = "Render with JavaScript"
    RECORDED = "Let me click through it first"
    SIGNED_IN = "Let me sign in first"


@dataclass
class Started:
    made: list[Added] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def typed_file(text: str) -> list[str]:
    """Return the file or folder that a text names in full, as a file manager copies it; or nothing."""
    given = text.strip().strip('"')
    if given.startswith("~/"):
        given = str(Path.home() / given[2:])
    if Path(given).is_absolute():
        return [given]
    return []


def start_sources(store: Store, inputs: Sequence[str], schema: Schema | None, opening: Opening, job: Job) -> Started:
    """Make one source for the files, and one for each site. If none could be made, that is an error."""
    started = Started()
    for group in _by_site(inputs):
        try:
            added = _new_source(store, group, schema, opening, job)
        except Cancelled:
            raise
        except WorkbenchError as error:
            started.errors.append(str(error))
        else:
            started.made.append(added)
            started.errors += [*added.errors, *added.warnings]
    if not started.made:
        raise WorkbenchError("\n".join(started.errors) or "Paste the address of a page, or choose files.")
    return started


def _new_source(store: Store, inputs: list[str], schema: Schema | None, opening: Opening, job: Job) -> Added:
    if opening in (Opening.PLAIN, Opening.RENDERED):
        return catalog.new_source(store, None, schema, inputs, job, opening is Opening.RENDERED)
    if len(inputs) > 1 or "://" not in inputs[0] or is_command(inputs[0]):
        raise WorkbenchError("The browser opens one address. Give one, and add the others to the source later.")
    if opening is Opening.RECORDED:
        return browsing.record_new(store, None, inputs[0], schema, job)
    return browsing.sign_in_new(store, None, inputs[0], schema, job)


def _by_site(inputs: Sequence[str]) -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for given in inputs:
        site = ""
        if "://" in given:
            site = host_of(request_of(given).url if is_command(given) else given).removeprefix("www.")
        groups.setdefault(site, []).append(given)
    return list(groups.values())


def pasted_inputs(text: str) -> list[str]:
    """Return the URLs in a pasted text, without their titles, or its cURL commands. Any other text lists files."""
    if has_commands(text):
        return commands_in(text)
    if urls := list(map(as_web, _URL_IN_TEXT.findall(text))):
        bare = [line.strip() for line in text.splitlines() if _BARE_ADDRESS.fullmatch(line.strip())]
        return list(dict.fromkeys([*map(_without_closing_signs, urls), *(f"https://{address}" for address in bare)]))
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _without_closing_signs(url: str) -> str:
    """Return a URL without the signs that close the sentence or the brackets around it."""
    url = url.rstrip(".,;:!?")
    while url.endswith(")") and url.count(")") > url.count("("):
        url = url[:-1].rstrip(".,;:!?")
    return url
