"""A real PostgreSQL of the tests' own, on a loopback port, where one is installed."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

PASSWORD = "s3cret/p@ss word"


def programs():
    """Return the folder of the server's programs, or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).parent


class Postgres:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="workbench-postgres-"))
        self._user = {}
        (self.folder / "password").write_text(PASSWORD)
        if os.name == "posix" and os.geteuid() == 0:  # the server refuses to run as root
            self._user = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._call("initdb", "-U", "ann", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--locale=C", "--no-sync")
        settings = f"port={self.port}\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\nfsync=off\n"
        (self.folder / "data/postgresql.auto.conf").write_text(settings)
        self.start()

    def _call(self, program, *words):
        command = [programs() / program, "-D", "data", *words]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self._user)

    def start(self):
        self._call("pg_ctl", "-l", "log", "-w", "start")

    def stop(self):
        self._call("pg_ctl", "-m", "fast", "-w", "stop")

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def emptied(self):
        """Return the URL of its database, with no table in it."""
        import psycopg

        url = f"postgresql://ann:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/postgres"
        with psycopg.connect(url) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return url
