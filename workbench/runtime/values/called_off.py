"""The words by which a site says that an event does not go ahead or is full, and how it adds them to a title."""

from __future__ import annotations

import re
from functools import cache

_WORDS = {
    "cancelled": """cancelled|canceled|called off|abgesagt|entfällt|fällt aus|annulé|annulée|cancelado|cancelada
        |suspendido|suspendida|annullato|annullata|afgelast|geannuleerd|inställt|inställd|aflyst|avlyst|peruttu
        |odwołany|odwołane|odwołana|zrušeno""",
    "postponed": """postponed|verschoben|reporté|reportée|aplazado|aplazada|rinviato|rinviata|uitgesteld|adiado
        |framflyttad|udskudt|przełożony""",
    "sold out": """sold out|sold-out|soldout|fully booked|ausverkauft|complet|agotado|agotadas|esaurito|uitverkocht
        |esgotado|slutsålt|udsolgt|wyprzedane|utsolgt|loppuunmyyty|vyprodáno""",
}
NOTICES = tuple(_WORDS)
_MAY_HAVE_A_NOTICE = re.compile(r"[:!|*()\[\]–—-]|^[A-ZÄÅ]{4}.*[a-z]|[a-z] [A-ZÄÅ]{4}")


def words_for(status: str) -> str:
    """Return a pattern for the words that mean one of the `NOTICES`."""
    return re.sub(r"\n *", "", _WORDS[status])


@cache
def _notice_in_title(status: str) -> re.Pattern[str]:
    """Return a pattern for such a word where it is set off before or after a title, or is its only word in capitals."""
    words = words_for(status)
    before = rf"^\W{{0,4}}({words}) ?([:!|*)\]–—]+|- )"
    after = rf"([:|*(\[–—]{{1,4}}| -) ?({words})\W{{0,4}}$"
    shouted = rf"^({words.upper()}) (?=.*[a-z])|(?<=[a-z] )({words.upper()})!?$"
    return re.compile(f"(?i:{before}|{after})|{shouted}")


def notice_beside(title: str) -> str | None:
    """Return which of the `NOTICES` a title carries, as "Moss Trio (cancelled)" does."""
    if _MAY_HAVE_A_NOTICE.search(title):
        for status in NOTICES:
            if _notice_in_title(status).search(title):
                return status
    return None


def without_notice(title: str) -> str:
    """Return the title that an event had while it was going ahead."""
    if _MAY_HAVE_A_NOTICE.search(title):
        for status in NOTICES:
            title = _notice_in_title(status).sub("", title)
    return title.strip()
