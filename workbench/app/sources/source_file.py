"""The source file: a zip archive of source.json and the pages' bytes. A file that is read may come from anyone."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import AwareDatetime, ConfigDict, Field, ValidationError, field_serializer, model_validator

from workbench.exports.files import whole_file
from workbench.exports.rules_file import rules_data
from workbench.runtime.documents.limits import MAX_BYTES
from workbench.runtime.errors import WorkbenchError, causes
from workbench.runtime.rules.route import MOST_MEMBERS
from workbench.runtime.rules.ruleset import Ruleset
from workbench.store.members import Signs
from workbench.store.models import Answers, Stored

FORMAT = 1
MOST_UNPACKED = 2 * 1024**3
MOST_PAGES = 10_000
_INDEX = "source.json"
_LARGEST_INDEX = 100 * 1024**2
_UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError, ValueError, OverflowError)

Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class _Filed(Stored):
    model_config = ConfigDict(defer_build=True)  # the window imports this file, and seldom reads one


class FiledVersion(_Filed):
    rules: Ruleset
    proposer: str
    note: str
    automatic: bool
    created_at: AwareDatetime
    was_approved: bool
    awaits_approval: bool  # it is a repair that no person has looked at
    approved_by: Annotated[str, Field(max_length=200)] | None = None
    approved_at: AwareDatetime | None = None

    @field_serializer("rules")
    def _as_in_a_rules_file(self, rules: Ruleset) -> dict[str, Any]:
        return rules_data(rules)


class FiledResource(_Filed):
    media_type: str
    content: Digest


class FiledPage(_Filed):
    name: str
    url: str | None
    captured_at: datetime | None
    content_type: str | None
    content: Digest
    resources: dict[str, FiledResource]
    saved: bool  # if not, a run read it and a person confirmed that run
    linked: bool = False  # a row of the list links to it
    member: str | None = None
    answers: Answers | None = None
    confirmed_at: AwareDatetime | None = None
    draft: Answers | None = None


class FiledMember(_Filed):
    name: Annotated[str, Field(min_length=1, max_length=200)]
    signs: Signs


class FiledSource(_Filed):
    format: Literal[1]
    name: str
    versions: Annotated[list[FiledVersion], Field(min_length=1)]  # oldest first
    approved: int | None
    pages: Annotated[list[FiledPage], Field(max_length=MOST_PAGES)]
    accepted: list[str]
    members: Annotated[tuple[FiledMember, ...], Field(max_length=MOST_MEMBERS)] = ()

    @model_validator(mode="after")
    def _approved_is_a_version(self) -> Self:
        if self.approved is not None and not 1 <= self.approved <= len(self.versions):
            raise ValueError(f"version {self.approved} is approved, and there is none")
        return self


def digest_of(content: bytes) -> str:
    """Return what the index calls these bytes."""
    return hashlib.sha256(content).hexdigest()


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._written: set[str] = set()
        self._size = 0

    def put(self, content: bytes) -> str:
        """Returns what the index calls these bytes."""
        digest = digest_of(content)
        if digest not in self._written:
            self._written.add(digest)
            self._write(digest, content, MAX_BYTES)
        return digest

    def finish(self, index: str) -> None:
        """`index` is a FiledSource as JSON."""
        self._write(_INDEX, index.encode(), _LARGEST_INDEX)

    def _write(self, name: str, content: bytes, most: int) -> None:
        self._size += len(content)
        if len(content) > most or self._size > MOST_UNPACKED:
            raise WorkbenchError("This source is too large for a source file. Remove some of its saved pages.")
        self._archive.writestr(name, content)


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    with whole_file(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive:
        yield Writer(archive)


class Reader:
    def __init__(self, archive: ZipFile, path: Path) -> None:
        self._archive = archive
        self._path = path
        self._room = MOST_UNPACKED  # one entry may be named by many pages
        if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED:
            raise self._too_large("it", MOST_UNPACKED)
        if _INDEX not in archive.namelist():
            raise WorkbenchError(f"{path} is a zip file, but no source file: it has no {_INDEX}.")
        self.source = self._index()

    def get(self, digest: str) -> bytes:
        content = self._read(digest, MAX_BYTES, "a page")
        if digest_of(content) != digest:
            raise damaged(self._path, "a page has been altered")
        return content

    def _index(self) -> FiledSource:
        text = self._read(_INDEX, _LARGEST_INDEX, _INDEX)
        try:
            data = json.loads(text)
            version = isinstance(data, dict) and data.get("format")
            if isinstance(version, int) and version > FORMAT:
                raise WorkbenchError(f"{self._path} is from a newer Correction Workbench. Upgrade to read it.")
            return FiledSource.model_validate_json(text)
        except ValidationError as error:
            raise damaged(self._path, causes(error)) from None
        except (ValueError, RecursionError):
            raise damaged(self._path, f"{_INDEX} is not valid JSON") from None

    def _read(self, name: str, most: int, what: str) -> bytes:
        try:
            entry = self._archive.getinfo(name)
        except KeyError:
            raise damaged(self._path, f"{what} is missing") from None
        if entry.file_size > most:
            raise self._too_large(what, most)
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the other methods unpack with no bound
            raise damaged(self._path, f"{what} is packed in another way than deflate")
        try:
            with self._archive.open(entry) as stream:
                content = stream.read(entry.file_size + 1)
        except (*_UNREADABLE, OSError):
            raise damaged(self._path, f"{what} cannot be unpacked") from None
        self._room -= len(content)
        if self._room < 0:
            raise self._too_large("it", MOST_UNPACKED)
        return content

    def _too_large(self, what: str, most: int) -> WorkbenchError:
        return WorkbenchError(f"{self._path} is too large: {what} unpacks to more than {most >> 20:,} MB, the limit.")


def damaged(path: Path, cause: str) -> WorkbenchError:
    return WorkbenchError(f"{path} is damaged: {cause}. Nothing was imported. Ask for the file again.")


def is_source_file(path: Path) -> bool:
    """As against a rules file. One that is cut short counts too."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return stream.read(2) == b"PK"
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be read: {error.strerror}.") from None


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        if path.stat().st_size > MOST_UNPACKED:
            raise WorkbenchError(f"{path} is over {MOST_UNPACKED >> 20:,} MB, the limit for a source file.")
        archive = ZipFile(path)
    except _UNREADABLE:
        raise damaged(path, "it is cut short, or no zip archive") from None
    except OSError as error:
        raise WorkbenchError(f"{path} cannot be read: {error.strerror}.") from None
    with archive:
        yield Reader(archive, path)
