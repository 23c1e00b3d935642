"""Find the link to a list's next page as a visitor would: by its mark, its words, its number or its arrow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..documents.data_files import is_data_file
from ..documents.document import Document, Node
from ..documents.page import Page
from ..documents.text import normal
from .addresses import site_of, target_of
from .json_pages import next_in_json

_NEXT = r"""next|nächste[rsn]?|weiter|vorwärts|vor|suivante?s?|prochaine?s?|siguientes?|próxim[oa]s?|seguintes?
    |successiv[oaie]|prossim[oaie]|avanti|volgende|nästa|næste|neste|seuraava|następn[aey]|dalej|další|následující
    |ďalši[ae]|következő|următoa?r(?:ea|ul|e)?|înainte|sonraki|ileri|επόμεν[ηοα]ς?|следующ(?:ая|ий|ие)|далее|впер[её]д
    |наступн(?:а|ий)|далі|següent|berikutnya|selanjutnya|次へ|次の?(?:ページ|月)へ?|翌月|下一?[页頁]|下个?月|다음|التالي|הבא"""
_UNIT = r"""page|month|week|results|events|\d+|seite|monat|woche|mois|semaine|p[aá]gina|mes|mês|semana|mese|settimana
    |maand|sida|side|månad|måned|vecka|sivu|strona|miesiąc|stránka|strana|měsíc|oldal|hónap|sayfa|ay|σελίδα|страница
    |месяц|сторінка|페이지|달"""
_LEAD = r"go to|to|the|show|view|zur|zum|aller à|ir a|la|le|naar|de"
_MORE = r"""(?:older|later|more) (?:posts|entries|events|results|articles|dates)|(?:load|show) more(?: events| results)?
    |older|mehr (?:laden|anzeigen)|weitere (?:termine|veranstaltungen|ergebnisse)|ältere beiträge|cargar más"""
_WORDS = re.compile(
    re.sub(r"\n *", "", rf"(?:(?:{_LEAD}) )*(?:(?:{_UNIT}) )?(?:{_NEXT})(?: (?:{_UNIT})){{0,2}}|{_MORE}")
)
_ORNAMENT = re.compile(r"[\W_]+")
_ARROWS = (frozenset(["›", ">", "→", "❯", "▶", "►", "⟩", "〉"]), frozenset(["»", ">>"]))  # the second may mean "last"
_NEXT_NAME = re.compile(r"(?<![a-z])next(?![a-z])|(?<=[a-z])Next|next(?:page|link|month|[A-Z])")
_PAGER_NAME = re.compile(r"pag(?:er|ing|ina|e-?n(?:av|um))|month|calendar", re.IGNORECASE)
_OTHER_NAME = re.compile(r"carousel|slide|swiper|slick|gallery|lightbox|post-nav|comment", re.IGNORECASE)
_OFF = re.compile(r"(?<![a-z])(?:disabled|inactive)")
_CURRENT = re.compile(r"(?<![a-z])(?:current|active|selected)", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:[^\W\d]+ ){0,4}(\d{1,4})(?: [^\W\d]+){0,2}")  # with words for screen readers
_PAGING_ADDRESS = re.compile(r"pag|seite|offset|start|skip|from|[?&/_-]p[=/]?\d", re.IGNORECASE)
_NEAR = 4  # ancestors, among which a link's pager is
_LONGEST_LABEL = 60


@dataclass(frozen=True)
class _Link:
    node: Node
    address: str
    text: str
    labels: tuple[str, ...]  # its text, and what it says to those who cannot see it
    names: str  # its own classes and id, and those of an element that holds it alone
    around: str  # those of its nearest ancestors


def plain_next(page: Page, document: Document, url: str) -> str | None:
    """The address of the page after the one that was fetched from `url`."""
    if is_data_file(page):
        return next_in_json(page, document, url)
    links = list(_links(document))
    for find in (_by_relation, _by_number, _by_words, _by_name, _by_arrow):
        addresses = list(dict.fromkeys(link.address for link in find(document, links)))
        if 0 < len(addresses) <= 2:  # more are a link in each row, as "weiter" is for "read on"
            return addresses[0]
    return None


def _links(document: Document) -> Iterator[_Link]:
    """A list goes on at its own site, and not by a link that is switched off."""
    site = site_of(document.base_url)
    for node in document.select("a[href], link[href][rel]"):
        address = target_of(document, node)
        if address is None or site_of(address) != site:
            continue
        attributes = document.attributes(node)
        lineage = list(document.lineage(node))[: _NEAR + 1]
        own = lineage[:2] if len(document.children(lineage[1])) == 1 else lineage[:1]
        names = _names(document, own)
        if _OFF.search(names) or attributes.get("aria-disabled") == "true" or "disabled" in attributes:
            continue
        text = normal(document.text(node))
        labels = [text, normal(document.source(node)), attributes.get("aria-label", ""), attributes.get("title", "")]
        if not text:
            labels += [document.attributes(image).get("alt", "") for image in document.inside(node, "img")]
        short = tuple(label for label in labels if 0 < len(label) <= _LONGEST_LABEL)
        yield _Link(node, address, text, short, names, _names(document, lineage))


def _names(document: Document, nodes: list[Node]) -> str:
    names = []
    for node in nodes:
        if document.tag(node) not in ("body", "html"):
            attributes = document.attributes(node)
            names += [attributes.get("class", ""), attributes.get("id", ""), attributes.get("aria-label", "")]
    return " ".join(names)


def _by_relation(document: Document, links: list[_Link]) -> Iterator[_Link]:
    """A blog marks its next article in this way too."""
    for link in links:
        is_marked = "next" in document.attributes(link.node).get("rel", "").lower().split()
        if is_marked and "post-nav" not in link.around:
            yield link


def _by_words(document: Document, links: list[_Link]) -> Iterator[_Link]:
    for link in links:
        said = (_ORNAMENT.sub(" ", label.casefold()).strip() for label in link.labels)
        if any(map(_WORDS.fullmatch, said)) and not _OTHER_NAME.search(link.around):
            yield link


def _by_name(document: Document, links: list[_Link]) -> Iterator[_Link]:
    for link in links:
        if _NEXT_NAME.search(link.names) and not _OTHER_NAME.search(link.around) and _is_in_a_pager(link):
            yield link


def _by_arrow(document: Document, links: list[_Link]) -> list[_Link]:
    paging = [link for link in links if _is_in_a_pager(link) and not _OTHER_NAME.search(link.around)]
    for arrows in _ARROWS:
        if found := [link for link in paging if link.text in arrows]:
            return found
    return []


def _is_in_a_pager(link: _Link) -> bool:
    """Or it leads to a page number or a month."""
    place = urlsplit(link.address)
    ending = f"{place.path}?{place.query}"
    is_counted = bool(_PAGING_ADDRESS.search(ending) and re.search(r"\d", ending))
    return bool(is_counted or _PAGER_NAME.search(link.around) or re.search(r"month|20\d\d[-/]\d\d?/?\??$", ending))


def _by_number(document: Document, links: list[_Link]) -> Iterator[_Link]:
    """The number after the one that is marked as current, or is no link. A calendar's days are no page numbers."""
    for link in links:
        number = _PAGE_NUMBER.fullmatch(link.text)
        if number and _is_a_page_number(link) and _current_number(document, link.node) == int(number[1]) - 1:
            yield link


def _is_a_page_number(link: _Link) -> bool:
    if re.search(r"calendar|month|datepicker", link.around, re.IGNORECASE):
        return False
    place = urlsplit(link.address)
    return bool(_PAGER_NAME.search(link.around) or _PAGING_ADDRESS.search(f"{place.path}?{place.query}"))


def _current_number(document: Document, link: Node) -> int | None:
    for pager in list(document.lineage(link))[1:_NEAR]:
        if (current := _marked_number(document, pager)) is not None:
            return current
    return None


def _marked_number(document: Document, pager: Node) -> int | None:
    """Of the numbers in a pager, the first that is marked as current, or leads nowhere else."""
    for item in document.contents(pager):
        if isinstance(item, str):
            number = _PAGE_NUMBER.match(_ORNAMENT.sub(" ", item).strip())
        elif _is_current(document, item):
            number = _PAGE_NUMBER.fullmatch(_ORNAMENT.sub(" ", document.text(item)).strip())
        else:
            continue
        if number:
            return int(number[1])
    return None


def _is_current(document: Document, item: Node) -> bool:
    links = document.within(item, "a[href]")
    for node in (item, *links):
        attributes = document.attributes(node)
        if attributes.get("aria-current", "false") != "false" or _CURRENT.search(attributes.get("class", "")):
            return True
    return not any(target_of(document, link) for link in links)
