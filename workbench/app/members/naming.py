"""Name members, and find the one that a user means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from workbench.app.members.health import some_of
from workbench.runtime.address_keys import LEFT_OUT, without_keys
from workbench.runtime.documents.addresses import is_web
from workbench.runtime.documents.text import one_line
from workbench.runtime.errors import WorkbenchError
from workbench.store.members import Member, Signs
from workbench.store.sources import Source
from workbench.store.store import Store

LONGEST = 80  # characters
_OFFERED = 8  # names, when the one given fits several members or none
_TICKER = re.compile(r"ticker|symbol", re.IGNORECASE)
_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,4}$")
_DAY = re.compile(r"[-_ .]*(?<!\d)(?:\d{8}|\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-_.]\d\d[-_.]\d{4})(?!\d)")


def names_for(newcomers: Sequence[Signs], others: Sequence[Member]) -> list[str]:
    """Return a name for each new member: the best of its possible names that no other member could have."""
    options = [_options(signs) for signs in newcomers]
    known = [[member.name, *_options(member.signs)] for member in others]
    uses = Counter(name for own in (*options, *known) for name in set(map(str.casefold, own)))
    taken = {member.name.casefold() for member in others}
    names = []
    for own in options:
        first = next((name for name in own if uses[name.casefold()] == 1), next(iter(own), "Member"))
        name, number = first, 1
        while name.casefold() in taken:
            number += 1
            name = f"{first} {number}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _options(signs: Signs) -> list[str]:
    """Return what a member may be called, best first: its link's words, its ticker, its heading, its place."""
    names = dict(sorted(signs.names.items(), key=lambda pair: (not _TICKER.search(pair[0]), pair[0] == "title")))
    texts = [signs.link, *names.values(), *(part for place in signs.places[:1] for part in _parts_of(place))]
    printable = ("".join(filter(str.isprintable, one_line(text)))[:LONGEST].strip(" ,;:-–|") for text in texts)
    return [text for text in printable if text and LEFT_OUT not in text]


def _parts_of(place: str) -> list[str]:
    """Return the parts of an address or a path, last first, without a file's suffix and day."""
    parts = place.split("/")
    if is_web(place):
        address = urlsplit(without_keys(place))
        parts = [address.netloc, *(value for _, value in parse_qsl(address.query)), *unquote(address.path).split("/")]
    return [_DAY.sub("", _SUFFIX.sub("", part)).strip("-_ .") for part in reversed(parts)]


def shown_name(source: Source, member: Member) -> str:
    return member.name or source.name


def member_named(store: Store, source: Source, given: str) -> Member:
    """Return the member with that name, address or file name, or else the only one that has it in its name."""
    members = store.members.of(source.id)
    wanted = given.strip().casefold()
    found = [member for member in members if shown_name(source, member).casefold() == wanted]
    found = found or [member for member in members if wanted in _aliases(member)]
    found = found or [member for member in members if wanted and wanted in member.name.casefold()]
    if len(found) == 1:
        return found[0]
    if not members:
        raise WorkbenchError(f"{source.name} has no members yet. Run it once without --member.")
    listed = some_of([shown_name(source, member) for member in found or members], _OFFERED)
    if found:
        raise WorkbenchError(f"{given!r} fits several members of {source.name}: {listed}. Give one in full.")
    raise WorkbenchError(f"{source.name} has no member called {given!r}. Its members are {listed}.")


def store_of(store: Store, source: Source, given: str | None) -> Store:
    """Return the store of the member that a user has named, or with no name the whole store."""
    return store if given is None else store.of(member_named(store, source, given))


def _aliases(member: Member) -> set[str]:
    places = member.signs.places
    texts = [*_options(member.signs), *places, *(place.rpartition("/")[2] for place in places)]
    return set(map(str.casefold, texts))
