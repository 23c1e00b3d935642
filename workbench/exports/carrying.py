"""The workbench's own source files as a part of one Python file: unchanged, and only those that a scraper imports."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterator
from importlib.metadata import requires
from importlib.resources import files

from workbench.runtime.documents.readers import READERS, Reader

# What those files import, on the portable engine. tzdata serves zoneinfo where the system has no zones.
_FOR_PAGES = (
    "babel",
    "beautifulsoup4",
    "lxml",
    "pydantic",
    "python-stdnum",
    "regex",
    "soupsieve",
    "tinycss2",
    "tzdata",
    "w3lib",
)
_FOR_URLS = ("httpcore2", "httpx2", "protego", "socksio")
_OWN_IMPORT = re.compile(r"^( *from )workbench(\.[\w.]+)?( import )(\w+)?", re.MULTILINE)
_IMPORT = re.compile(r"^ *from (workbench\b|\.+)([\w.]*) import (\([^)]*|[\w, ]+)", re.MULTILINE)
# A scraper has no browser and no lexbor, and its rules are in today's format.
_NEVER_CARRIED = ("fetching.renderer", "runtime.documents.lexbor", "runtime.rules.format_1", "runtime.rules.format_2")


def carried_sources(module: str, readers: Collection[Reader] = READERS) -> dict[str, str]:
    """Return the files that a scraper which starts in this module may import, by their paths within the package."""
    root = files("workbench")
    left_out = {*_NEVER_CARRIED, *readers_left_out(readers)}
    sources = {"__init__.py": ""}
    wanted = dict.fromkeys(_with_packages(module))
    names = list(wanted)
    for name in names:  # the list grows as it is walked
        stem = name.replace(".", "/")
        for path in (f"{stem}/__init__.py", f"{stem}.py") if left_out.isdisjoint(_with_packages(name)) else ():
            if (file := root.joinpath(*path.split("/"))).is_file():
                sources[path] = file.read_text(encoding="utf-8")
                new = dict.fromkeys(one for one in _imported_by(path, sources[path]) if one not in wanted)
                wanted |= new
                names += new
    return dict(sorted(sources.items()))


def readers_left_out(readers: Collection[Reader]) -> dict[str, str]:
    """Return what each of the other readers reads, by the name of its module."""
    return {f"runtime.documents.{reader.module}": reader.files for reader in READERS if reader not in readers}


def _imported_by(path: str, source: str) -> Iterator[str]:
    """Yield the names within the package that a file imports, anywhere in it. Those that are no modules come too."""
    for start, module, names in _IMPORT.findall(source):
        package = [] if start == "workbench" else path.split("/")[: -len(start)]
        for name in re.findall(r"\w+", names):
            yield from _with_packages(".".join(filter(None, [*package, module.strip("."), name])))


def _with_packages(module: str) -> list[str]:
    """Return a module's name, after those of the packages that it is in."""
    parts = module.split(".")
    return [".".join(parts[:length]) for length in range(1, len(parts) + 1)]


def package_name(sources: dict[str, str]) -> str:
    """Spiders that two versions exported may share a process, and each must get its own code."""
    return "carried_" + hashlib.sha256(repr(sources).encode()).hexdigest()[:8]


def sources_literal(sources: dict[str, str], package: str) -> str:
    """The runtime's imports are relative. Those of the other files get the package's name."""
    entries = []
    for path, source in sources.items():
        renamed = _OWN_IMPORT.sub(rf"\1{package}\2\3\4", source)
        entries.append(f"{path!r}: {_literal(renamed)},\n")
    return "{\n" + "".join(entries) + "}"


def _literal(source: str) -> str:
    """Line for line, wherever a raw string can hold it."""
    if "'''" in source or not source.endswith("\n"):
        return repr(source)
    return f"r'''{source}'''"


def requirements(readers: Collection[Reader]) -> list[str]:
    """In the versions that the workbench itself asks for."""
    names = (*_FOR_PAGES, *_FOR_URLS, *(library for reader in readers for library in reader.libraries))
    return [line for line in requires("correction-workbench") or () if re.split(r"[^\w-]", line)[0] in names]
