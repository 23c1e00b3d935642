"""Keys that stand in a source's addresses, such as ?api_key=…, and their removal from what is exported."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote, quote_plus, unquote

from workbench.runtime.rules.route import Numbered, Route
from workbench.runtime.rules.ruleset import Ruleset
from workbench.runtime.shipping.api_keys import KEY_NAME, LEFT_OUT

_PARAMETER = re.compile(r"[?&;#]([\w.-]+)=([^?&#;\s\"'<>\\]+)")
_SECRET_NAME = re.compile(rf"(?i){KEY_NAME}|.*(token|signature|sess(ion)?.?id)|pass|pwd|auth|sig|jwt")
_MAYBE_SECRET_NAME = re.compile(r"(?i)key|appid|sid|session")
_LONG = 12  # characters. A shorter value might stand in a page's data by chance, and under a vague name is no key.


@dataclass(frozen=True)
class Secrets:
    replacements: tuple[tuple[str, str], ...]

    @staticmethod
    def of(routes: Iterable[Route], page_urls: Sequence[str] = (), logins: Iterable[str] = ()) -> Secrets:
        """Each key has a stand-in of its own, or two pages might come to have one address."""
        replacements = {f"://{login}@": "://" for login in logins}
        stand_ins: dict[str, str] = {}
        for urls in (*map(_addresses, routes), page_urls):
            for name, value in _keys_among(urls):
                stand_in = stand_ins.setdefault(unquote(value), _stand_in(len(stand_ins) + 1))
                lead = "" if len(value) >= _LONG else f"{name}="
                for spelling in _spellings(value):
                    replacements[lead + spelling] = lead + stand_in
        return Secrets(tuple(sorted(replacements.items(), key=lambda pair: -len(pair[0]))))

    def out_of(self, text: str) -> str:
        for secret, stand_in in self.replacements:
            text = text.replace(secret, stand_in)
        return text

    def out_of_bytes(self, content: bytes) -> bytes:
        for secret, stand_in in self.replacements:
            content = content.replace(secret.encode(), stand_in.encode())
        return content

    def out_of_rules(self, rules: Ruleset) -> Ruleset:
        if not self.replacements:
            return rules
        return Ruleset.model_validate_json(self.out_of(rules.model_dump_json()))


def _addresses(route: Route) -> list[str]:
    if isinstance(route.next_page, Numbered):
        return [*route.urls, route.next_page.pattern]
    return list(route.urls)


def _keys_among(urls: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each with its name."""
    identifiers = _identifiers_among(urls)
    for url in urls:
        for name, value in _PARAMETER.findall(url):
            if value not in identifiers and _is_secret(name, value):
                yield name, value


def _identifiers_among(urls: Sequence[str]) -> set[str]:
    """Where addresses differ in nothing but ?key=…, that says which page is meant."""
    by_rest: dict[str, set[str]] = {}
    for url in urls:
        for name, value in _PARAMETER.findall(url):
            if name.lower() == "key":
                by_rest.setdefault(url.replace(value, ""), set()).add(value)
    identifiers: set[str] = set()
    for values in by_rest.values():
        if len(values) > 1:
            identifiers |= values
    return identifiers


def _is_secret(name: str, value: str) -> bool:
    if value.startswith((LEFT_OUT, "{")):  # a pattern's counter stands in braces
        return False
    return bool(_SECRET_NAME.fullmatch(name) or (len(value) >= _LONG and _MAYBE_SECRET_NAME.fullmatch(name)))


def _stand_in(number: int) -> str:
    if number == 1:
        return LEFT_OUT
    return f"{LEFT_OUT}-{number}"


def _spellings(value: str) -> set[str]:
    """In an address, in a page's text, and in its JSON."""
    plain = unquote(value)
    return {value, plain, quote(plain), quote_plus(plain), plain.replace("/", "\\/")}
