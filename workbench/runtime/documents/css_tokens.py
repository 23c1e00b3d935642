"""Small steps over the tokens that tinycss2 makes of a style sheet."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

Token = Any  # tinycss2 has a class for each kind, and names it in `type`

DEEPEST = 20  # levels of brackets or blocks that are followed


def significant(tokens: Iterable[Token]) -> list[Token]:
    """Return the tokens that are neither white space nor comments."""
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def split_at(tokens: Iterable[Token], sign: str) -> list[list[Token]]:
    """Return the stretches between the signs, such as the items between commas."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if sign_of(token) == sign:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def word_of(token: Token) -> str:
    """Return a keyword in lower case, or "" for any other token."""
    return str(token.lower_value) if token.type == "ident" else ""


def sign_of(token: Token) -> str:
    """Return a sign such as ">" or ",", or "" for any other token."""
    return str(token.value) if token.type == "literal" else ""


def function_of(token: Token) -> str:
    """Return a function's name in lower case, or "" for any other token."""
    return str(token.lower_name) if token.type == "function" else ""
