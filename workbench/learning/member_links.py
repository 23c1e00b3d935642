"""Find the links by which an index leads to its members, as an issuer's list of funds does."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from workbench.learning.links import link_selectors
from workbench.runtime.documents.document import Document, Node
from workbench.runtime.documents.text import one_line
from workbench.runtime.routes.addresses import links_on, site_of, target_of
from workbench.runtime.routes.indexes import kind_of_link, suffix_of
from workbench.runtime.rules.places import Elements
from workbench.runtime.rules.reads import Read
from workbench.runtime.rules.takes import Attribute

_DATA_SUFFIXES = ("csv", "tsv", "xlsx", "xls", "json", "xml", "ics")
_NO_LISTS = ("jpg", "jpeg", "png", "svg", "doc", "docx")
_MARGINS = ("nav", "header", "footer", "aside")
_LEADS_TO_A_LIST = re.compile(r"holding|portfolio|position|what.?s on|showtime|programm|listings|spielplan", re.I)
# What the members are called, by the words that their links or their index's heading have.
_NOUNS = {
    "fund": re.compile(r"(?<![a-z])(?:funds?|etfs?|fonds|fondos?|fondi|ucits|holdings)(?![a-z])", re.I),
    "cinema": re.compile(r"(?<![a-z])(?:cin[eé]mas?|kinos?|cines?|picturehouses?|bioscoop|bioscopen)(?![a-z])", re.I),
    "venue": re.compile(r"(?<![a-z])(?:venues|theat(?:re|er)s|locations|branches|libraries|standorte)(?![a-z])", re.I),
}


@dataclass(frozen=True)
class MemberLinks:
    read: Read
    addresses: list[str]
    noun: str | None  # what each leads to, if the page says so


def member_links(document: Document, most: int = 3) -> list[MemberLinks]:
    """Return the likeliest sets of like links, best first."""
    groups = [group for group in _groups(document) if len(group) > 1]
    groups.sort(key=lambda group: _merit(document, group), reverse=True)
    found: list[MemberLinks] = []
    for group in groups:
        if len(found) == most:
            break
        if all(set(group) != set(other.addresses) for other in found):
            read = _read_of(document, group)
            found.append(MemberLinks(read, links_on(document, read), _noun(document, group)))
    return found


def _groups(document: Document) -> list[dict[str, Node]]:
    """Return sets of like links by their addresses. Words that many of them repeat, such as "Holdings", part a set."""
    by_kind = defaultdict(list)
    for node in document.select("a[href]"):
        address = target_of(document, node)
        if address and suffix_of(address) not in _NO_LISTS:
            by_kind[kind_of_link(document, node, address)].append((address, node, one_line(document.text(node))))
    groups: list[dict[str, Node]] = []
    for links in by_kind.values():
        uses = Counter(words for _, words in {(address, words) for address, _, words in links})
        parts: dict[str, dict[str, Node]] = defaultdict(dict)
        for address, node, words in links:
            parts[words if uses[words] > 1 else ""].setdefault(address, node)
        groups += parts.values()
    return groups


def _merit(document: Document, group: dict[str, Node]) -> tuple[bool, bool, float]:
    """Links in the page's body come first. Those that name a list count for more, and a PDF for less than its page."""
    address, node = next(iter(group.items()))
    is_in_margin = any(document.tag(above) in _MARGINS for above in document.lineage(node))
    is_data = suffix_of(address) in _DATA_SUFFIXES
    is_one_site = len(set(map(site_of, group))) == 1 or site_of(document.url or "") in site_of(address)
    weight = 1 + 0.5 * is_data + 0.5 * bool(_LEADS_TO_A_LIST.search(f"{document.text(node)} {address}"))
    return not is_in_margin, is_one_site, len(group) * weight * (0.5 if suffix_of(address) == "pdf" else 1)


def _read_of(document: Document, group: dict[str, Node]) -> Read:
    """Return the read that finds most of these links and fewest others, and of those the plainest."""
    address, node = next(iter(group.items()))
    words = one_line(document.text(node))
    narrowings = [""]
    if suffix := suffix_of(address):
        narrowings.append(f'[href*=".{suffix}"]')
    if (folder := urlsplit(address).path.strip("/").partition("/")[0]).isalnum():
        narrowings.append(f'[href*="{folder}/"]')
    options = []
    for cost, css in link_selectors(document, node):
        options += [(cost, Elements(css + narrowing, hidden=True)) for narrowing in narrowings]
        if words and all(one_line(document.text(other)) == words for other in group.values()):
            options.append((cost, Elements(css, with_text=words, hidden=True)))

    def merit(option: tuple[float, Elements]) -> tuple[int, float]:
        found = set(links_on(document, Read(option[1], Attribute("href"))))
        return -len(found.symmetric_difference(group)), -option[0]

    return Read(max(options, key=merit)[1], Attribute("href"))


def _noun(document: Document, group: dict[str, Node]) -> str | None:
    said = [f"{document.text(node)} {unquote(urlsplit(address).path)}" for address, node in group.items()]
    headings = " ".join(document.text(node) for node in document.select("h1")[:1])
    for noun, words in _NOUNS.items():
        if 2 * sum(bool(words.search(text)) for text in said) > len(said) or words.search(headings):
            return noun
    return None
