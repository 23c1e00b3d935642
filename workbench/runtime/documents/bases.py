"""What the relative links of a file with no address are relative to, where its scripts spell some of them out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

_ADDRESS = re.compile(r'"url"\s*:\s*"(https?:[^"\s]+)"')
_ABSOLUTE = re.compile(r"[a-z][a-z\d+.-]*:|//|#|$", re.IGNORECASE)
_COMPARED = 20  # addresses
_TWINS = 2  # one link may end like another site's by chance


def stated_addresses(scripts: Iterable[str]) -> list[str]:
    return [address.replace("\\/", "/") for script in scripts for address in _ADDRESS.findall(script)][:_COMPARED]


def shown_base(addresses: Sequence[str], hrefs: Iterable[str]) -> str:
    """Empty unless all twins agree. Links from the root show the host alone, which does not serve the others."""
    relative = {href.removeprefix("./") for href in hrefs if not _ABSOLUTE.match(href)} - {"/", ""}
    in_folder = {href for href in relative if not href.startswith("/")}
    bases: list[str] = []
    for href in in_folder or relative:
        ending = f"/{href.removeprefix('/')}"
        bases += {address.removesuffix(ending) + "/" for address in addresses if address.endswith(ending)}
    if len(bases) < _TWINS or len(set(bases)) > 1 or not (in_folder or bases[0].count("/") == 3):
        return ""
    return bases[0]
