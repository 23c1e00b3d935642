# The desktop bundle. From the project's root:
#   uv run --no-editable --group bundle pyinstaller --noconfirm packaging/workbench.spec
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
from trimming import trimmed
from workbench.exports.carrying import carried_sources

root = Path(SPECPATH).parent
icon = Path(workpath, "correction-workbench.png")
reader = QImageReader(str(root / "resources" / "icon.svg"))
reader.setScaledSize(QSize(256, 256))
reader.read().save(str(icon))

# Exported scrapers carry some of the source, so it ships as data too.
carried = {*carried_sources("scraping.script"), *carried_sources("scraping.spider")} - {"__init__.py"}
sources = [(str(root / "workbench" / path), str(Path("workbench", path).parent)) for path in sorted(carried)]
# apprise finds its services by listing its folders, and filelock imports its parts by name.
sources += collect_data_files("apprise", include_py_files=True)
sources += collect_data_files("qtawesome", includes=["fonts/materialdesignicons6-*"]) + copy_metadata("qtawesome")
by_name = collect_submodules("apprise") + collect_submodules("filelock") + collect_submodules("holidays.financial")
by_name += collect_submodules("psycopg_binary") + ["sqlalchemy.dialects.postgresql.psycopg", "sqlalchemy.dialects.sqlite"]
by_name += collect_submodules("workbench", lambda name: not name.endswith((".spider", ".downloads")))  # commands are imported on use
analysis = Analysis(
    [str(root / "packaging" / "launch.py")],
    datas=collect_data_files("workbench.resources") + sources + copy_metadata("correction-workbench"),
    hiddenimports=["workbench.resources", "PySide6.QtSvg", *by_name],
    excludes=["tkinter", "pytest", "mypy", "scrapy", "PIL", "zstandard._cffi", "zstandard.backend_cffi"],
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="workbench",
    icon=None if sys.platform.startswith("linux") else str(icon),
    hide_console="hide-early",  # on Windows: commands keep their console, and the window opens none
)
bundle = COLLECT(program, *trimmed(analysis.binaries, analysis.datas), name="correction-workbench")

if sys.platform == "darwin":
    BUNDLE(bundle, name="Correction Workbench.app", icon=str(icon), info_plist={"LSBackgroundOnly": False})
elif sys.platform.startswith("linux"):
    for extra in (icon, root / "packaging" / "correction-workbench.desktop"):
        shutil.copy(extra, bundle.name)
