"""The files that no output may replace: the store's own, a command's inputs, and the files that sources read."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from workbench.app.sources.given import last_given
from workbench.exports.files import check_not_among, real_path, same_file
from workbench.runtime.errors import WorkbenchError
from workbench.scraping.inputs import sort_inputs
from workbench.store.own_files import journals_of, locks_folder
from workbench.store.store import Store


class Protected:
    """They are listed once, and may then be asked about many outputs."""

    def __init__(self, store: Store, inputs: Sequence[str] = ()) -> None:
        self._store = store.path
        self._inputs = sort_inputs(inputs, [])[0]
        self._readers: dict[Path, str] = {}  # by the real path of a file or folder, a source that reads it
        for source in store.sources.all():
            places = [*map(Path, last_given(store, source.id).paths), *store.pages.files_of_saved(source.id).values()]
            self._readers |= dict.fromkeys(map(real_path, places), source.name)

    def check(self, output: Path) -> None:
        """Raise an error if writing there would replace one of them, by whichever link or spelling."""
        target = real_path(output)
        own = [self._store, *journals_of(self._store)]
        if any(same_file(output, file) for file in own) or target.is_relative_to(locks_folder(self._store)):
            raise WorkbenchError(f"{output} is a database file of the store itself. Choose another name.")
        check_not_among(output, self._inputs)
        folders = set(target.parents)
        for place, name in self._readers.items():
            if place in folders:
                files = sort_inputs([str(place)], [])[0]
            elif place.name.casefold() == target.name.casefold():  # to replace a second name of a file does it no harm
                files = [place]
            else:
                continue
            if any(same_file(output, file) for file in files):
                raise WorkbenchError(f"{output} is a file that {name} reads. Choose another name for the output.")
