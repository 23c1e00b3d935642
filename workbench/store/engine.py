"""The version of the code that reads pages. A stored reading is used again only by the engine that made it."""

from __future__ import annotations

import hashlib
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_READING_CODE = ("runtime/**/*.py", "healing/**/*.py")
_LIBRARIES = ("selectolax", "w3lib", "babel", "regex", "feedparser", "tzdata")


@cache
def version() -> str:
    """A digest of that code and of its libraries' versions, so that any change to either gives a new one."""
    digest = hashlib.sha256()
    if getattr(sys, "frozen", False):  # the bundle has all of its code in the program, and each build is a new file
        program = Path(sys.executable).stat()
        digest.update(f"{program.st_size} {program.st_mtime_ns}".encode())
    else:
        for pattern in _READING_CODE:
            for path in sorted(_PACKAGE.glob(pattern)):
                digest.update(path.read_bytes())
        for library in _LIBRARIES:
            digest.update(metadata.version(library).encode())
    return digest.hexdigest()[:12]
