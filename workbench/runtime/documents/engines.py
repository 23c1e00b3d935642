"""The two HTML engines. Each is imported when it is first needed, and an exported scraper lacks lexbor."""

from __future__ import annotations

from .document import Document

Engine = type[Document]

_is_portable = False


def portable_engine() -> Engine:
    from .soup import SoupDocument

    return SoupDocument


def stay_portable() -> None:
    """For an exported scraper, which has a runtime of its own and reads the same wherever it runs."""
    global _is_portable
    _is_portable = True


def fastest_engine() -> Engine:
    if _is_portable:
        return portable_engine()
    from .lexbor import LexborDocument

    return LexborDocument
