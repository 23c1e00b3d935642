"""Stand-ins for the systems' schedulers, so that no test reaches a real one."""

import os
from pathlib import Path

_CRONTAB = """#!/bin/sh
if [ "$1" = -l ]; then cat "$HOME/crontab" 2>/dev/null || { echo "no crontab for ann" >&2; exit 1; }; else cat > "$HOME/crontab"; fi
"""
_LAUNCHCTL = """#!/bin/sh
echo "$@" >> "$HOME/calls"
"""
_SCHTASKS = """#!/bin/sh
case "$1" in /Create) cp "$6" "$HOME/task.xml";; /Query) test -e "$HOME/task.xml";; /Delete) rm "$HOME/task.xml";; esac
"""


def stand_in(monkeypatch, home: Path) -> Path:
    (home / "bin").mkdir(parents=True)
    for name, script in {"crontab": _CRONTAB, "launchctl": _LAUNCHCTL, "schtasks": _SCHTASKS}.items():
        (home / "bin" / name).write_text(script)
        (home / "bin" / name).chmod(0o755)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return home
