"""Keys that stand in a source's addresses, such as ?api_key=…, and their removal from what is handed over."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote, quote_plus, unquote

LEFT_OUT = "LEFT-OUT"
_PARAMETER = re.compile(r"[?&;#]([\w.-]+)=([^?&#;\s\"'<>\\]+)")
_SECRET_NAME = re.compile(
    r"(?i).*(api.?key|access.?key|subscription.?key|token|secret|passw(or)?d|credential|signature|sess(ion)?.?id)"
    r"|pass|pwd|auth|sig|jwt"
)
_MAYBE_SECRET_NAME = re.compile(r"(?i)key|appid|sid|session")
_LONG = 12  # characters. A shorter value might stand in a page's data by chance, and under a vague name is no key.


@dataclass(frozen=True)
class Secrets:
    replacements: tuple[tuple[str, str], ...]

    @staticmethod
    def of(urls: Iterable[str], logins: Iterable[str]) -> Secrets:
        replacements = {f"://{login}@": "://" for login in logins}
        for url in urls:
            for name, value in _PARAMETER.findall(url):
                is_long = len(value) >= _LONG
                if value == LEFT_OUT or not _is_secret(name, is_long):
                    continue
                lead = "" if is_long else f"{name}="
                for spelling in _spellings(value):
                    replacements[lead + spelling] = lead + LEFT_OUT
        return Secrets(tuple(sorted(replacements.items(), key=lambda pair: -len(pair[0]))))

    def out_of(self, text: str) -> str:
        for secret, stand_in in self.replacements:
            text = text.replace(secret, stand_in)
        return text

    def out_of_bytes(self, content: bytes) -> bytes:
        for secret, stand_in in self.replacements:
            content = content.replace(secret.encode(), stand_in.encode())
        return content


def _is_secret(name: str, is_long: bool) -> bool:
    return bool(_SECRET_NAME.fullmatch(name) or (is_long and _MAYBE_SECRET_NAME.fullmatch(name)))


def _spellings(value: str) -> set[str]:
    plain = unquote(value)
    return {value, plain, quote(plain), quote_plus(plain)}
