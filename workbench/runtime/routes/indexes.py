"""What a walk knows of the members that an index lists, such as an issuer's funds."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ..checks.places import path_of
from ..documents.addresses import is_web, without_password
from ..documents.document import Document, Node
from ..documents.text import one_line
from ..rules.reads import Read
from ..rules.route import MOST_MEMBERS
from ..rules.scopes import page_scope
from .addresses import target_of, without_fragment


def shape_of(place: str) -> str:
    """Return an address or a file name without its figures, which may be those of a day."""
    return re.sub(r"\d+", "0", place)


def suffix_of(address: str) -> str:
    """Return the suffix of the file that an address names, in lower case, or nothing."""
    stem, _, suffix = urlsplit(address).path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem and suffix.isalpha() else ""


def kind_of_link(document: Document, link: Node, address: str) -> tuple[object, ...]:
    """Return what the links to an index's members share: their place, their depth in the site and their suffix."""
    return path_of(document, link), urlsplit(address).path.rstrip("/").count("/"), suffix_of(address)


def _folder_of(address: str) -> tuple[str, str]:
    """Return an address's host, and the first part of its path if that has more."""
    parts = urlsplit(address)
    folder, _, rest = parts.path.strip("/").partition("/")
    return parts.netloc, folder if rest else ""


@dataclass(frozen=True)
class Listed:
    """A link to a member."""

    index: str  # the user's address that lists it
    words: str


@dataclass
class Index:
    """Members are given by the addresses at which their lists start."""

    known: dict[str, Listed] = field(default_factory=dict)  # from earlier walks
    only_known: bool = False  # no other member is fetched
    sample: int = MOST_MEMBERS  # how many of an index's members are fetched, spread over all of them
    listed: dict[str, Listed] = field(default_factory=dict)  # on this walk
    read_whole: set[str] = field(default_factory=set)  # the indexes that show which members are gone

    def read(self, index: str, document: Document, links: Read) -> bool:
        """Take the members from one page of an index, and return whether any was not on an earlier page."""
        before = len(self.listed)
        found = [(hit.nodes[0], without_fragment(hit.text)) for hit in links.run(page_scope(document), link=True)]
        for node, address in self._like_the_known(document, found):
            address = without_password(address)
            is_named = address in self.listed and self.listed[address].words
            if is_web(address) and address not in (index, document.url) and not is_named:
                self.listed[address] = Listed(index, one_line(document.text(node)))
        return before < len(self.listed) <= MOST_MEMBERS

    def _like_the_known(self, document: Document, found: list[tuple[Node, str]]) -> list[tuple[Node, str]]:
        """Return the links that were found, or after a redesign, those that stand as the known members' do."""
        links = [(node, address) for node in document.select("a[href]") if (address := target_of(document, node))]
        familiar = {address for _, address in links if address in self.known}
        if 2 * len(familiar.intersection(address for _, address in found)) >= len(familiar):
            return found
        kinds = Counter(kind_of_link(document, node, address) for node, address in links if address in familiar)
        [(kind, _)] = kinds.most_common(1)
        folders = set(map(_folder_of, familiar))
        alike = [link for link in links if kind_of_link(document, *link) == kind and _folder_of(link[1]) in folders]
        return alike + [link for link in links if link[1] in familiar]

    def finish(self, index: str, failures: list[str]) -> list[str]:
        """Return the members to fetch. An index that has lost most of them has more likely changed than they have."""
        if self.only_known:
            wanted = {*self.known, *self.moves().values()}
            self.listed = {address: link for address, link in self.listed.items() if address in wanted}
            return self._of([index]) or self.recall([index])
        own = self._of([index])
        known = [address for address, link in self.known.items() if link.index == index]
        if len(own) > MOST_MEMBERS:
            failures.append(f"{index} links to over {MOST_MEMBERS:,} members, which is the limit.")
            for address in own[MOST_MEMBERS:]:
                del self.listed[address]
            return own[: min(self.sample, MOST_MEMBERS)]
        if 2 * len(own) < len(known) or not own:
            failures.append(
                f"{index} links to {len(own):,} members, where it had {len(known):,}. If it has changed, "
                "have its links found again. If those members have closed, drop them."
            )
            return self.recall([index])
        self.read_whole.add(index)
        if len(own) <= self.sample:
            return own
        return [own[number * (len(own) - 1) // (self.sample - 1)] for number in range(self.sample)]

    def moves(self) -> dict[str, str]:
        """Return the new address of each known member that has one, as a link to a dated file does every day.

        Its link has the same words, and where other links have those too, differs only in its address's figures.
        """
        gone = {address: link for address, link in self.known.items() if address not in self.listed}
        new = {address: link for address, link in self.listed.items() if address not in self.known}
        uses = Counter(link.words for link in self.listed.values())
        pairs: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, links in enumerate((gone, new)):
            for address, link in links.items():
                is_named = bool(link.words) and uses[link.words] == 1
                pairs[link.words if is_named else "", "" if is_named else shape_of(address)][side].append(address)
        return {old[0]: now[0] for old, now in pairs.values() if len(old) == len(now) == 1}

    def recall(self, indexes: Collection[str]) -> list[str]:
        """Return these indexes' members, with the known ones, for when the indexes cannot tell."""
        moved = self.moves()
        self.listed |= {at: link for at, link in self.known.items() if link.index in indexes and at not in moved}
        return self._of(indexes)

    def _of(self, indexes: Collection[str]) -> list[str]:
        return [address for address, link in self.listed.items() if link.index in indexes]
