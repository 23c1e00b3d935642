"""Find the link to a list's next page as a visitor would: by its address, mark, words, number or arrow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from ..documents.data_files import is_data_file
from ..documents.document import Document, Node
from ..documents.page import Page
from .addresses import target_of
from .controls import Control, controls, has_an_action, is_current, is_in_a_margin, words_of
from .counters import counted_in
from .json_paging import next_in_json
from .periods import by_day, by_month

_NEXT = r"""next|nächste[rsn]?|weiter|vorwärts|vor|suivante?s?|prochaine?s?|siguientes?|próxim[oa]s?|seguintes?
    |successiv[oaie]|prossim[oaie]|avanti|volgende|nästa|næste|neste|seuraava|następn[aey]|dalej|další|následující
    |ďalši[ae]|következő|următoa?r(?:ea|ul|e)?|înainte|sonraki|ileri|επόμεν[ηοα]ς?|следующ(?:ая|ий|ие)|далее|впер[её]д
    |наступн(?:а|ий)|далі|següent|berikutnya|selanjutnya|次へ|次の?(?:ページ|月|\d+件)へ?|翌月|下一?[页頁]|下个?月|다음|التالي|הבא"""
_UNIT = r"""page|month|week|day|results|events|\d+|seite|monat|woche|tag|mois|semaine|jour|p[aá]gina|mes|mês|semana|mese
    |settimana|maand|sida|side|månad|måned|vecka|sivu|strona|miesiąc|stránka|strana|měsíc|oldal|hónap|sayfa|ay|σελίδα
    |страница|месяц|сторінка|페이지|달"""
_LEAD = r"go to|to|the|show|view|zur|zum|aller à|ir a|la|le|naar|de"
_MORE = r"""(?:older|later|more) (?:posts|entries|events|results|articles|dates|shows)|older|ältere beiträge
    |(?:load|show|view|see) more (?:events|results|shows|dates|holdings)|(?:load|show) more|mehr (?:laden|anzeigen)
    |(?:weitere|mehr) (?:termine|veranstaltungen|ergebnisse)(?: laden| anzeigen)?|(?:cargar|mostrar) más
    |(?:charger|afficher) plus|carica altr[oi]|carregar mais|meer laden|(?:toon|laad) meer|(?:visa|ladda) fler"""
_ASKS_FOR_MORE = re.compile(re.sub(r"\n *", "", _MORE))
_WORDS = re.compile(
    re.sub(r"\n *", "", rf"(?:(?:{_LEAD}) )*(?:(?:{_UNIT}) )?(?:{_NEXT})(?: (?:{_UNIT})){{0,2}}|{_MORE}")
)
_ARROWS = (
    frozenset(["›", ">", "→", "❯", "▶", "►", "⟩", "〉"]),
    frozenset(["»", ">>", "››"]),
)  # the second may mean "last"
_NEXT_NAME = re.compile(r"(?<![a-z])next(?![a-z])|(?<=[a-z])Next|next(?:page|link|month|[A-Z])")
_ICON_NAME = re.compile(r"(?:chevron|angle|arrow|caret)[-_]right")
_PAGER_NAME = re.compile(r"pag(?:er|ing|ina|e-?n(?:av|um))|month|calendar", re.IGNORECASE)
_OTHER_NAME = re.compile(
    r"carousel|slide|swiper|slick|gallery|lightbox|post-nav|comment|datepicker|splide|flickity|owl-|glide|instagram|facebook",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"(?:[^\W\d]+ ){0,4}(\d{1,4})(?: [^\W\d]+){0,2}")  # with words for screen readers
_PAGING_ADDRESS = re.compile(r"pag|seite|offset|start|skip|from|[?&/_-]p[=/]?\d", re.IGNORECASE)
_NEAR = 4  # ancestors, among which a link's pager is
_CALENDAR = re.compile(r"calendar|month|datepicker", re.IGNORECASE)
_LAST_NUMBER = re.compile(r"(.*?)(?:[/_-]([0-9]{1,3}))?(?:/|\.html?|\.php)?")
_IN_A_MENU = re.compile(r"menu|navbar|(?:main|site|primary)-?nav", re.IGNORECASE)


def plain_next(page: Page, document: Document, url: str) -> str | None:
    """The address of the page after the one that was fetched from `url`."""
    if is_data_file(page):
        return next_in_json(page, document, url)
    links = [control for control in controls(document) if control.address]
    central = [link for link in links if not is_in_a_margin(document, link.node)]
    searches = [(find, central) for find in (_by_count, *_BY_LOOKS, *_LAST_RESORTS)]
    if counted_in(url).number is None:  # a list that is counted does not go on with its sidebar's calendar
        searches += [(find, links) for find in _BY_LOOKS]
    for find, among in [*searches, (_by_count, links)]:
        addresses = list(dict.fromkeys(link.address for link in find(document, among)))
        if 0 < len(addresses) <= 2:  # more are a link in each row, as "weiter" is for "read on"
            return addresses[0]
    return None


def scripted_next(document: Document, rows: list[Node], is_loaded: bool) -> str | None:
    """What a control for more rows says, if it has no address. A browser has pressed "Load more" on a loaded page."""
    in_rows = {document.key(row): row for row in rows}
    found = []
    for control in controls(document):
        if not control.address and not _belongs_elsewhere(document, control.node, in_rows):
            found.append(control)
    acting = [control for control in found if has_an_action(document, control)]
    onward = [*_by_words(document, acting), *_by_number(document, acting), *_by_name(document, acting)]
    onward += [*_by_number(document, found), *_by_arrow(document, acting), *filter(_asks_for_more, found)]
    for control in onward:
        is_placed = _PAGER_NAME.search(control.around) or _stands_after(document, control.node, rows[-1])
        if is_placed and not _OTHER_NAME.search(control.around) and not (is_loaded and _asks_for_more(control)):
            return control.text or "Next"
    return None


def _belongs_elsewhere(document: Document, control: Node, rows: dict[int, Node]) -> bool:
    """To one row, a form that is filled in, a gallery or a margin."""
    for near in document.lineage(control):
        if document.key(near) in rows:
            return True
        if not document.holds(near, next(iter(rows.values()))):
            attributes = document.attributes(near)
            if _OTHER_NAME.search(f"{attributes.get('class', '')} {attributes.get('id', '')}"):
                return True
            if document.tag(near) == "form" and document.inside(near, 'input[type="email"], textarea'):
                return True
    return document.hider(control) is not None or is_in_a_margin(document, control)


def _asks_for_more(control: Control) -> bool:
    return any(map(_ASKS_FOR_MORE.fullmatch, control.labels))


def _stands_after(document: Document, control: Node, row: Node) -> bool:
    """With no other part of the page between them, which would have a heading."""
    around = set(map(document.key, document.lineage(control)))
    for near in list(document.lineage(row))[: _NEAR + 1]:
        for later in document.siblings(near):
            if isinstance(later, str):
                continue
            if any(document.within(later, heading) for heading in ("h1", "h2", "h3")):
                return False
            if document.key(later) in around:
                return True
    return False


def _counting_on(document: Document, links: list[Control]) -> list[Control]:
    """The links whose address is this page's own, with the next number or the nearest later offset."""
    own = counted_in(document.url or "")
    later = []
    for link in links:
        place = counted_in(link.address)
        if place.number and place.rest == own.rest and not _OTHER_NAME.search(link.around):
            later.append((place, link))
    offsets = [place.number for place, _ in later if place.is_offset and (place.number or 0) > (own.number or 1)]
    if offsets:
        return [link for place, link in later if place.number == min(filter(None, offsets))]
    if own.number is not None:
        return [link for place, link in later if place.number == own.number + 1]
    from_zero = [link for place, link in later if place.number == 1 and "2" in " ".join(link.labels).split()]
    if from_zero or not any(place.number == 1 and link.text.strip("[0]") != "1" for place, link in later):
        return from_zero or [link for place, link in later if place.number == 2]
    return []  # it may count from 0 or from 1, and only the words can tell


def _by_count(document: Document, links: list[Control]) -> list[Control]:
    return [link for link in _counting_on(document, links) if not re.search(r"^\D*[^\W\d]\D*$", link.text)]


def _by_count_in_other_words(document: Document, links: list[Control]) -> list[Control]:
    """Some sites number all their pages, so that the next number in the menu is "Contact"."""
    found = []
    for link in _counting_on(document, links):
        is_in_header = "header" in map(document.tag, document.lineage(link.node))
        if not (is_in_header or _IN_A_MENU.search(link.around)):
            found.append(link)
    return found


def _by_bare_number(document: Document, links: list[Control]) -> Iterator[Control]:
    """A link that says 2, and leads to this address with a 2 at its end. After a year or a month, that is a day."""
    own = _LAST_NUMBER.fullmatch(document.url or "")
    if own is None or re.search(r"[/_-]20\d\d(?:[/-]\d\d?)?$", own[1]):
        return
    for link in links:
        other = _LAST_NUMBER.fullmatch(link.address)
        is_next = other and other[1] == own[1] and link.text == other[2] == str(int(own[2] or 1) + 1)
        if is_next and not _CALENDAR.search(link.around):
            yield link


def _by_relation(document: Document, links: list[Control]) -> Iterator[Control]:
    """A blog marks its next article in this way too."""
    for link in links:
        is_marked = "next" in document.attributes(link.node).get("rel", "").lower().split()
        if is_marked and "post-nav" not in link.around:
            yield link


def _by_words(document: Document, links: list[Control]) -> Iterator[Control]:
    for link in links:
        if any(map(_WORDS.fullmatch, link.labels)) and not _OTHER_NAME.search(link.around):
            yield link


def _by_name(document: Document, links: list[Control]) -> Iterator[Control]:
    for link in links:
        is_named = _NEXT_NAME.search(link.names) or (not link.text and _ICON_NAME.search(link.names))
        if is_named and not _OTHER_NAME.search(link.around) and _is_in_a_pager(link):
            yield link


def _by_arrow(document: Document, links: list[Control]) -> list[Control]:
    paging = [link for link in links if _is_in_a_pager(link) and not _OTHER_NAME.search(link.around)]
    for arrows in _ARROWS:
        if found := [link for link in paging if link.text in arrows]:
            return found
    return []


def _is_in_a_pager(link: Control) -> bool:
    """Or it leads to a page number or a month."""
    place = urlsplit(link.address)
    ending = f"{place.path}?{place.query}"
    is_counted = bool(_PAGING_ADDRESS.search(ending) and re.search(r"\d", ending))
    return bool(is_counted or _PAGER_NAME.search(link.around) or re.search(r"month|20\d\d[-/]\d\d?/?\??$", ending))


def _by_number(document: Document, links: list[Control]) -> Iterator[Control]:
    """The number after the one that is marked as current, or is no link. A calendar's days are no page numbers."""
    for link in links:
        number = _PAGE_NUMBER.fullmatch(link.text)
        if (
            number
            and _is_a_page_number(link)
            and _current_number(document, link.node, int(number[1])) == int(number[1]) - 1
        ):
            yield link


def _is_a_page_number(link: Control) -> bool:
    if _CALENDAR.search(link.around):
        return False
    place = urlsplit(link.address)
    return not link.address or bool(
        _PAGER_NAME.search(link.around) or _PAGING_ADDRESS.search(f"{place.path}?{place.query}")
    )


def _current_number(document: Document, link: Node, own: int) -> int | None:
    for pager in list(document.lineage(link))[1:_NEAR]:
        if (current := _marked_number(document, pager)) not in (None, own):
            return current
    return None


def _marked_number(document: Document, pager: Node) -> int | None:
    """Of the numbers in a pager, the first that is marked as current, or leads nowhere else."""
    for item in document.contents(pager):
        if isinstance(item, str):
            number = _PAGE_NUMBER.match(words_of(item))
        elif _is_current(document, item):
            number = _PAGE_NUMBER.fullmatch(words_of(document.text(item)))
        else:
            continue
        if number:
            return int(number[1])
    return None


def _is_current(document: Document, item: Node) -> bool:
    links = document.within(item, "a[href]")
    if any(is_current(document, node) for node in (item, *links)):
        return True
    return not any(target_of(document, link) for link in links)


_BY_LOOKS = (_by_relation, _by_number, _by_words, _by_name, _by_arrow)
_LAST_RESORTS = (by_month, by_day, _by_count_in_other_words, _by_bare_number)
