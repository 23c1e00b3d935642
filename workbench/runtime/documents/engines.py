"""The two HTML engines. Each is imported when it is first needed, and an exported scraper may lack lexbor."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec

from .document import Document

Engine = type[Document]


def portable_engine() -> Engine:
    from .soup import SoupDocument

    return SoupDocument


@cache
def fastest_engine() -> Engine:
    if find_spec("selectolax") is None:
        return portable_engine()
    from .lexbor import LexborDocument

    return LexborDocument
