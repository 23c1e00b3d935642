"""Have the system's own scheduler run what is due: cron on Linux, launchd on macOS, the Task Scheduler on Windows.

Each store has one entry there, which starts `run --due` every few minutes. The schedules themselves stay in the store.
"""

from __future__ import annotations

import hashlib
import os
import platform
import plistlib
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol
from xml.sax.saxutils import escape

from workbench.files import replacing
from workbench.runtime.errors import WorkbenchError
from workbench.store.own_files import log_file
from workbench.store.store import Store

MINUTES = 5  # between two looks at what is due
_SETTING = "system scheduler"
_WAIT_SECONDS = 30
_CARRIED = ("XDG_DATA_HOME", "SSL_CERT_FILE")  # a scheduler starts programs without the user's environment
_TASK = """<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


class Scheduler(Protocol):
    title: ClassVar[str]

    def add(self, command: list[str]) -> None:
        """Make the entry, or replace it."""

    def remove(self) -> None:
        """Remove the entry, if there is one."""


@dataclass(frozen=True)
class Cron:
    title: ClassVar[str] = "cron"
    name: str

    def add(self, command: list[str]) -> None:
        settings = [f"{name}={value}" for name, value in _environment().items()]
        line = shlex.join(["env", *settings, *command] if settings else command)
        if "\\" in line or not line.isprintable():
            raise WorkbenchError("cron cannot take a path with a backslash or a line break in it. Move the store.")
        line = line.replace("%", "\\%")  # cron ends a command there
        self._write([*self._others(self._lines()), os.fsencode(f"*/{MINUTES} * * * * {line} # {self.name}")])

    def remove(self) -> None:
        lines = self._lines()
        if self._others(lines) != lines:
            self._write(self._others(lines))

    def _others(self, lines: list[bytes]) -> list[bytes]:
        return [line for line in lines if not line.rstrip().endswith(f"# {self.name}".encode())]

    def _lines(self) -> list[bytes]:
        """Return the user's table. One that cannot be read must not be taken for empty, and written over."""
        listed = _call(["crontab", "-l"], check=False)
        if listed.returncode and b"no crontab for" not in listed.stderr:
            raise _failure(listed)
        return listed.stdout.removesuffix(b"\n").split(b"\n") if listed.stdout else []

    def _write(self, lines: list[bytes]) -> None:
        _call(["crontab", "-"], b"".join(line + b"\n" for line in lines))


@dataclass(frozen=True)
class Launchd:
    title: ClassVar[str] = "launchd"
    name: str

    @property
    def _file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{self.name}.plist"

    def add(self, command: list[str]) -> None:
        agent = {
            "Label": self.name,
            "ProgramArguments": command,
            "EnvironmentVariables": _environment(),
            "StartCalendarInterval": [{"Minute": minute} for minute in range(0, 60, MINUTES)],
        }
        self.remove()
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._file, private=True) as partial:
            partial.write_bytes(plistlib.dumps(agent))
        try:
            _call(["launchctl", "bootstrap", f"gui/{os.getuid()}", str(self._file)])
        except WorkbenchError:
            self._file.unlink()  # or it would start at the next login, though the user was told otherwise
            raise

    def remove(self) -> None:
        _call(["launchctl", "bootout", f"gui/{os.getuid()}/{self.name}"], check=False)  # it fails if none is loaded
        self._file.unlink(missing_ok=True)


@dataclass(frozen=True)
class TaskScheduler:
    title: ClassVar[str] = "the Task Scheduler"
    name: str

    def add(self, command: list[str]) -> None:
        """Make the task from XML. One made with options alone does not run on a battery, and takes no long path."""
        program = Path(command[0])
        if program.name.lower() == "python.exe":
            program = program.with_name("pythonw.exe")  # it opens no console
        arguments = subprocess.list2cmdline(command[1:])
        task = _TASK.format(minutes=MINUTES, program=escape(f'"{program}"'), arguments=escape(arguments))
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "task.xml")
            file.write_text(task, encoding="utf-16")
            _call(["schtasks", "/Create", "/F", "/TN", self.name, "/XML", str(file)])

    def remove(self) -> None:
        if _call(["schtasks", "/Query", "/TN", self.name], check=False).returncode == 0:
            _call(["schtasks", "/Delete", "/F", "/TN", self.name])


SCHEDULERS: dict[str, type[Cron | Launchd | TaskScheduler]] = {"Darwin": Launchd, "Windows": TaskScheduler}


def _scheduler(store: Store) -> Scheduler:
    name = f"correction-workbench-{hashlib.sha256(os.fsencode(store.path.resolve())).hexdigest()[:12]}"
    return SCHEDULERS.get(platform.system(), Cron)(name)


def _place(store: Store) -> str:
    """Return what tells this store on this computer from a copy of it, which no scheduler knows."""
    return ascii((platform.node(), str(store.path.resolve())))


def is_installed(store: Store) -> bool:
    return store.setting(_SETTING) == _place(store)


def install(store: Store) -> str:
    """Have the system run what is due, and say so."""
    program = [sys.executable]
    if not getattr(sys, "frozen", False):
        program += ["-P", "-m", "workbench"]  # -P, or a folder of that name where it starts would be taken for it
    log = log_file(store.path)
    scheduler = _scheduler(store)
    scheduler.add([*program, "--store", str(store.path.resolve()), "run", "--due", "--log", str(log)])
    store.set_setting(_SETTING, _place(store))
    return f"From now on {scheduler.title} runs what is due, every {MINUTES} minutes. Its messages go to {log}."


def uninstall(store: Store) -> str:
    _scheduler(store).remove()
    store.set_setting(_SETTING, "")
    return "Schedules are now kept only while the window is open."


def _environment() -> dict[str, str]:
    return {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}


def _call(command: list[str], given: bytes = b"", check: bool = True) -> subprocess.CompletedProcess[bytes]:
    try:
        environment = os.environ | {"LC_ALL": "C"}
        done = subprocess.run(command, input=given, capture_output=True, timeout=_WAIT_SECONDS, env=environment)
    except FileNotFoundError:
        raise WorkbenchError(
            f"This computer has no {command[0]}. Install it, or have another scheduler start: workbench run --due"
        ) from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise WorkbenchError(f"{command[0]} did not work: {error}.") from None
    if check and done.returncode:
        raise _failure(done)
    return done


def _failure(done: subprocess.CompletedProcess[bytes]) -> WorkbenchError:
    words = " ".join((done.stderr or done.stdout).decode(errors="replace").split()) or f"exit code {done.returncode}"
    return WorkbenchError(f"The system's scheduler was not changed. {done.args[0]} says: {words}")
