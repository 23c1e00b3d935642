"""A key in an address, such as ?api_key=…, is for fetching. This finds keys, and takes them out of any text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote, quote_plus, unquote

from .key_signs import SHORTEST_RANDOM, Sign, is_key_in_a_link, looks_random, sign_in_parameter, sign_in_path

LEFT_OUT = "LEFT-OUT"

_WORD = re.compile(r"""[^\s"'<>\\“”…]+""")
# A value does not end in the sign that closes the sentence around its address.
_PARAMETER = re.compile(r"""[?&;#]([^\s"'<>\\?&;#=/]{1,60})=([^\s"'<>\\“”…?&;#]*[^\s"'<>\\“”…?&;#.,:)])""")
_UNNAMED = re.compile(r"[?&;#]([^?&;#=/]*[^?&;#=/.,:)])=*(?=[?&;#]|[.,:)]{0,3}$)")
_PATH = re.compile(r"(?:://[^/?#]*|#!?)(/[^?#]*)")
_ENDING = re.compile(r";.*|(?:\.[A-Za-z]{2,5})?[.,:)]{0,3}$")  # a segment's parameters, or its file type


@dataclass(frozen=True)
class Key:
    name: str  # of its parameter, or the segment before it in a path
    value: str  # as the address spells it
    sign: Sign


def keys_in(address: str) -> Iterator[Key]:
    """Yield what may be a key in an address that the user gave: in its query, parameters, path or fragment."""
    for name, value in _parameters(address):
        plain = unquote(value)
        if sign := sign_in_parameter(unquote(name), plain):
            yield Key(name, value, sign)
        elif plain != value and "=" in plain and "%25" not in value:  # one address within another
            yield from keys_in(plain)
    if "://" not in address:
        return
    for value in _UNNAMED.findall(address):
        if looks_random(unquote(value)):
            yield Key("", value, Sign.FORM)
    for path in _PATH.findall(address):
        segments = [_ENDING.sub("", segment) for segment in path.rstrip("/").split("/")]
        for at in range(1, len(segments)):
            if sign := sign_in_path(segments[at - 1], unquote(segments[at]), at == len(segments) - 1):
                yield Key(segments[at - 1], segments[at], sign)


def keys_in_links(text: str) -> list[Key]:
    """Return the sessions and credentials that a site has put into the links in a text."""
    if "=" not in text:
        return []
    found = [Key(name, value, Sign.NAME) for name, value in _parameters(text) if is_key_in_a_link(name, unquote(value))]
    return list(dict.fromkeys(found))


def _parameters(text: str) -> list[tuple[str, str]]:
    """Return the names and values, but for stand-ins and for a pattern's counter, which is in braces."""
    return [(name, value) for name, value in _PARAMETER.findall(text) if not value.startswith((LEFT_OUT, "{"))]


def identifier_names(*groups: Iterable[str]) -> set[str]:
    """Return the names whose values only look like keys, since addresses of one group differ in nothing else.

    The first group that has a name decides on it, so a key that has been renewed since is not taken for an identifier.
    """
    decided: dict[str, bool] = {}
    for addresses in groups:
        values: dict[tuple[str, str], set[str]] = {}
        for address in addresses:
            for key in keys_in(address):
                if key.sign is not Sign.NAME:
                    values.setdefault((key.name, address.replace(key.value, "")), set()).add(key.value)
        varying = {name for (name, _), seen in values.items() if len(seen) > 1}
        for name, _ in values:
            decided.setdefault(name, name in varying)
    return {name for name, varies in decided.items() if varies}


@dataclass(frozen=True)
class Replacements:
    """Each spelling of some keys with its stand-in, the longest first."""

    pairs: Sequence[tuple[str, str]]

    @staticmethod
    def of(keys: Iterable[Key], numbered: bool = False) -> Replacements:
        """With `numbered`, each key has a stand-in of its own, so that no two addresses become one."""
        stand_ins: dict[str, str] = {}
        pairs = {}
        for key in keys:
            plain = unquote(key.value)
            number = f"-{len(stand_ins) + 1}" if numbered and stand_ins else ""
            stand_in = stand_ins.setdefault(plain, LEFT_OUT + number)
            lead = "" if _is_unmistakable(plain, key.sign) else f"{key.name}="
            # These are its spellings in an address, in an address within another, and in JSON.
            for spelling in (key.value, plain, quote(plain), quote_plus(plain), plain.replace("/", "\\/")):
                pairs[lead + spelling] = lead + stand_in
            pairs[quote_plus(lead + key.value)] = quote_plus(lead) + stand_in
        return Replacements(sorted(pairs.items(), key=lambda pair: -len(pair[0])))

    def made_in(self, text: str) -> str:
        for key, stand_in in self.pairs:
            text = text.replace(key, stand_in)
        return text

    def made_in_bytes(self, content: bytes) -> bytes:
        for key, stand_in in self.pairs:
            content = content.replace(key.encode(errors="replace"), stand_in.encode(errors="replace"))
        return content


def _is_unmistakable(value: str, sign: Sign) -> bool:
    """Return whether the value is the key wherever it stands. Any other is replaced only behind its name."""
    return looks_random(value) or (sign is Sign.NAME and len(value) >= SHORTEST_RANDOM)


def without_sessions(text: str) -> str:
    """Return a text without the sessions and credentials that a site has put into its links."""
    if keys := keys_in_links(text):
        return Replacements.of(keys).made_in(text)
    return text


def without_keys(text: str) -> str:
    """Return a message without anything that may be a key in any address in it."""
    keys: list[Key] = []
    for word in _WORD.findall(text):
        if "=" in word or "://" in word:
            keys += keys_in(word)
    return Replacements.of(keys).made_in(text)
