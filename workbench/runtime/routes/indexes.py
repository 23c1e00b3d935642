"""What a walk knows of the members that an index lists, such as an issuer's funds."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from ..documents.addresses import is_web, without_password
from ..documents.document import Document
from ..documents.text import one_line
from ..rules.reads import Read
from ..rules.route import MOST_MEMBERS
from ..rules.scopes import page_scope
from .addresses import without_fragment


@dataclass(frozen=True)
class Listed:
    """A link to a member."""

    index: str  # the user's address that lists it
    words: str


@dataclass
class Index:
    """Members are given by the addresses at which their lists start."""

    known: dict[str, Listed] = field(default_factory=dict)  # from earlier walks
    is_skipped: bool = False  # no index is fetched, and only the known members are
    sample: int = MOST_MEMBERS  # how many of an index's members are fetched, spread over all of them
    listed: dict[str, Listed] = field(default_factory=dict)  # on this walk
    read_whole: set[str] = field(default_factory=set)  # the indexes that show which members are gone

    def read(self, index: str, document: Document, links: Read) -> bool:
        """Take the members from one page of an index, and return whether any was not on an earlier page."""
        before = len(self.listed)
        for hit in links.run(page_scope(document), link=True):
            address = without_password(without_fragment(hit.text))
            if is_web(address) and address not in (index, document.url):
                words = one_line(document.text(hit.nodes[0]))
                if address not in self.listed or not self.listed[address].words:
                    self.listed[address] = Listed(index, words)
        return before < len(self.listed) <= MOST_MEMBERS

    def finish(self, index: str, failures: list[str]) -> list[str]:
        """Return the members to fetch. An index that has lost most of them has more likely changed than they have."""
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

    def recall(self, indexes: Collection[str]) -> list[str]:
        """Return these indexes' members, with the known ones, for when the indexes cannot tell."""
        self.listed |= {address: link for address, link in self.known.items() if link.index in indexes}
        return self._of(indexes)

    def _of(self, indexes: Collection[str]) -> list[str]:
        return [address for address, link in self.listed.items() if link.index in indexes]
