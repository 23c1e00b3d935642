"""The runtime's source files, unchanged, as a part of one Python file."""

from __future__ import annotations

import hashlib
import re
from importlib.metadata import requires
from importlib.resources import files
from importlib.resources.abc import Traversable

# What the runtime imports on the portable engine. tzdata serves zoneinfo where the system has no zones.
_LIBRARIES = (
    "babel",
    "beautifulsoup4",
    "feedparser",
    "lxml",
    "pydantic",
    "python-calamine",
    "regex",
    "soupsieve",
    "tzdata",
    "w3lib",
    "xlrd",
)


def runtime_sources() -> dict[str, str]:
    """By their paths within the package."""
    return _sources_in(files("workbench").joinpath("runtime"), "")


def _sources_in(folder: Traversable, prefix: str) -> dict[str, str]:
    sources: dict[str, str] = {}
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            sources |= _sources_in(entry, f"{prefix}{entry.name}/")
        elif entry.name.endswith(".py"):
            sources[prefix + entry.name] = entry.read_text(encoding="utf-8")
    return sources


def package_name(sources: dict[str, str]) -> str:
    """Spiders that two versions exported may share a process, and each must get its own runtime."""
    return "runtime_" + hashlib.sha256(repr(sources).encode()).hexdigest()[:8]


def sources_literal(sources: dict[str, str]) -> str:
    entries = [f"{path!r}: {_literal(source)},\n" for path, source in sources.items()]
    return "{\n" + "".join(entries) + "}"


def _literal(source: str) -> str:
    """Line for line, wherever a raw string can hold it."""
    if "'''" in source or not source.endswith("\n"):
        return repr(source)
    return f"r'''{source}'''"


def requirements() -> list[str]:
    """The runtime's libraries, in the versions that the workbench itself asks for."""
    return [line for line in requires("correction-workbench") or () if re.split(r"[^\w-]", line)[0] in _LIBRARIES]
