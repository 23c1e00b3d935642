"""Leave out of the bundle the parts of Qt that the workbench never loads. PyInstaller's hooks take them all."""

import re
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # where it goes in the bundle, where it comes from, and its kind

_UNUSED = re.compile(
    r"""PySide6/(Qt/)?(
        qml/
      | translations/(?!qtwebengine_locales/en-US)  # the window is in English
      | resources/qtwebengine_devtools
      | plugins/(qmltooling|position|egldeviceintegrations|generic|printsupport|networkinformation)/
      | plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc)
      | plugins/platforminputcontexts/(lib)?qtvirtualkeyboard
      | plugins/platformthemes/libqgtk3  # it brings all of GTK, and the desktop portal gives native file dialogs
      | plugins/imageformats/(lib)?q(pdf|tiff|tga|wbmp|icns)
      | Qt(Qml|Quick|QuickWidgets|OpenGL|Positioning)\.
    )""",
    re.VERBOSE,
)
_LOADED_BY_NAME = re.compile(r"libpython|lib(freebl|softokn|nss)")  # no other file names these as a need


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries = _needed([entry for entry in binaries if not _is_unused(entry)])
    datas = [entry for entry in datas if not _is_unused(entry)]
    kept = {_path(entry[0]) for entry in (*binaries, *datas)}
    return binaries, [entry for entry in datas if entry[2] != "SYMLINK" or _still_leads_somewhere(entry, kept)]


def _path(name: str) -> str:
    return Path(name).as_posix()


def _is_unused(entry: Entry) -> bool:
    return bool(_UNUSED.match(_path(entry[0])))


def _still_leads_somewhere(link: Entry, kept: set[str]) -> bool:
    is_to_a_library = ".so" in link[1] and "/" not in link[0]
    return not is_to_a_library or _path(link[1]) in kept


def _is_shared_library(entry: Entry) -> bool:
    """Qt's own or the system's, on Linux. Each is there only because something else links to it."""
    name = _path(entry[0])
    if entry[2] != "BINARY" or ".so" not in name or _LOADED_BY_NAME.match(name):
        return False
    return "/" not in name or name.startswith("PySide6/Qt/lib/")


def _needed(binaries: list[Entry]) -> list[Entry]:
    libraries = {Path(entry[0]).name: entry for entry in binaries if _is_shared_library(entry)}
    needed = [entry for entry in binaries if not _is_shared_library(entry)]
    for entry in needed:  # the list grows as it is walked
        for name, _ in get_imports(entry[1]):
            if library := libraries.pop(Path(name).name, None):
                needed.append(library)
    return needed
