"""A real PostgreSQL of the tests' own, on a loopback port, where one is installed."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

PASSWORD = "s3cret/p@ss word"


def programs():
    """Return the folder of the server's programs, or None."""
    if os.name != "posix":
        return None
    found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="workbench-postgres-"))
        self._user = {}
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # the server refuses to run as root
            self._user = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        options = ["-U", "ann", "--pwfile=password", "-A", "md5", "-E", "UTF8", "--locale=C", "--no-sync"]
        assert self._call("initdb", "-D", "data", *options).wait() == 0
        settings = f"port={self.port}\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\nfsync=off\n"
        (self.folder / "data/postgresql.auto.conf").write_text(settings)
        self.start()

    def _call(self, program, *words):
        command = [programs() / program, *words]
        return subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT, **self._user
        )

    def start(self):
        """It stays a child of this process, so that whatever ends the tests ends it too."""
        self.process = self._call("postgres", "-D", "data")
        while self._call("pg_isready", "-h", "127.0.0.1", "-p", str(self.port), "-U", "ann", "-d", "postgres").wait():
            assert self.process.poll() is None, "PostgreSQL did not start"
            time.sleep(0.05)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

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
