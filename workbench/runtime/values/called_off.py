"""The words by which a site says that an event does not go ahead, and how it adds them to a title."""

from __future__ import annotations

import re
from functools import cache

_WORDS = {
    "cancelled": """cancelled|canceled|called off|abgesagt|entfällt|fällt aus|annulé|annulée|cancelado|cancelada
        |suspendido|suspendida|annullato|annullata|afgelast|geannuleerd|inställt|inställd|aflyst|avlyst|peruttu
        |odwołany|odwołane|odwołana|zrušeno""",
    "postponed": """postponed|verschoben|reporté|reportée|aplazado|aplazada|rinviato|rinviata|uitgesteld|adiado
        |framflyttad|udskudt|przełożony""",
}
_SEPARATOR = re.compile(r"[:!|*()\[\]–—-]")


def words_for(status: str) -> str:
    """Return a pattern for the words that mean "cancelled" or "postponed"."""
    return re.sub(r"\n *", "", _WORDS[status])


@cache
def notice_in_title(status: str) -> re.Pattern[str]:
    """Return a pattern for such a word where it is set off before or after a title: "Moss Trio (cancelled)"."""
    words = words_for(status)
    before = rf"^\W{{0,4}}({words}) ?([:!|*)\]–—]+|- )"
    after = rf"([:|*(\[–—]{{1,4}}| -) ?({words})\W{{0,4}}$"
    return re.compile(f"{before}|{after}", re.IGNORECASE)


def without_notice(title: str) -> str:
    """Return the title that an event had while it was going ahead."""
    if _SEPARATOR.search(title):
        for status in _WORDS:
            title = notice_in_title(status).sub("", title)
    return title.strip()
