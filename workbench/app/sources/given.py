"""What a source was last given to read. A run with no input and no route reads that again."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from workbench.app.members.lists import place_of
from workbench.scraping.inputs import sort_inputs
from workbench.store.members import Member
from workbench.store.store import Store

_STREAMS = ("/dev/stdin", "/dev/fd/", "/proc/")  # such a name means something else in every process


@dataclass(frozen=True)
class Given:
    paths: list[str] = field(default_factory=list)  # files and folders, absolute
    removed: list[str] = field(default_factory=list)  # files in those folders whose pages the user has removed
    run: int | None = None  # the last run that had input or fetched; before any, the saved pages count


def last_given(store: Store, source: int) -> Given:
    """Return what was noted. An older release noted nothing, but its runs kept the paths of their files."""
    if noted := store.setting(_setting(source)):
        return Given(**json.loads(noted))
    run = store.runs.last_with_input(source)
    if run is None:
        return Given()
    return Given([str(file) for file in store.pages.files_of_run(run).values() if can_be_reread(file)], run=run)


def present_files(given: Given, errors: list[str]) -> list[Path]:
    """Return the files as they are now, with those that have come into the folders."""
    removed = set(map(Path, given.removed))
    return [file for file in sort_inputs(given.paths, errors)[0] if file not in removed]


def can_be_reread(file: Path | None) -> bool:
    return file is not None and not str(file).startswith(_STREAMS)


def note_run(store: Store, source: int, run: int, inputs: Iterable[str], left_out: Sequence[Member]) -> None:
    """Note a run's inputs in place of the earlier ones. The members that it has `left_out` keep their files."""
    given = Given(_places(inputs), run=run)
    if left_out and given.paths:
        earlier = last_given(store, source)
        known, files = present_files(earlier, []), set(present_files(given, []))
        if files.issubset(known):  # a folder stays one, since new members may come into it
            given = replace(earlier, run=run)
        else:
            kept = [str(file) for file in _files_of(left_out, known) if file not in files]
            given = replace(given, paths=[*given.paths, *kept])
    _note(store, source, given)


def _files_of(members: Sequence[Member], files: Sequence[Path]) -> list[Path]:
    """Return the files that are these members', by folder and name, or by a name that no other file has."""
    places = {place for member in members for place in member.signs.places}
    names = {place.rpartition("/")[2] for place in places}
    uses = Counter(file.name for file in files)
    return [file for file in files if place_of(str(file)) in places or (file.name in names and uses[file.name] == 1)]


def note_added(store: Store, source: int, inputs: Iterable[str], files: Iterable[Path]) -> None:
    """Note more inputs, which gave pages from `files`. A file or folder that gave none is not noted."""
    read = {file.absolute() for file in files}
    fruitful = read.union(*(file.parents for file in read))
    given = last_given(store, source)
    paths = given.paths + [place for place in _places(inputs) if Path(place) in fruitful]
    removed = [file for file in given.removed if Path(file) not in read]
    _note(store, source, Given(list(dict.fromkeys(paths)), removed, given.run))


def note_removed(store: Store, source: int, page: int) -> None:
    """Read a saved page's file no more, unless another saved page came from it or a run was given it."""
    given = last_given(store, source)
    saved = store.pages.files_of_saved(source)
    file = saved.pop(page, None)
    if file is None or file in saved.values():
        return
    if given.run and file in store.pages.files_of_run(given.run).values():
        return
    _note(store, source, _without(given, [file]))


def note_dropped(store: Store, source: int, member: Member) -> None:
    """Read a member's files no more, until a run is given them."""
    given = last_given(store, source)
    files = dict.fromkeys([*map(Path, given.paths), *present_files(given, [])])  # with those that have been deleted
    if own := _files_of([member], list(files)):
        _note(store, source, _without(given, own))


def _without(given: Given, files: Sequence[Path]) -> Given:
    paths = [path for path in given.paths if Path(path) not in files]
    return replace(given, paths=paths, removed=[*given.removed, *map(str, files)])


def forget_given(store: Store, source: int) -> None:
    store.set_setting(_setting(source), "")


def _places(inputs: Iterable[str]) -> list[str]:
    """Return the files and folders among the inputs. A link stays one, since it may be pointed at each day's file."""
    paths = [Path(given).absolute() for given in inputs if os.path.isfile(given) or os.path.isdir(given)]  # noqa: PTH112, PTH113
    return [str(path) for path in paths if can_be_reread(path)]


def _note(store: Store, source: int, given: Given) -> None:
    store.set_setting(_setting(source), json.dumps(asdict(given)))


def _setting(source: int) -> str:
    return f"given {source}"
