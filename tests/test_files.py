import os
import stat

import pytest

from workbench.files import replacing

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs file modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("wanted", [0o600, 0o640, 0o444, 0o666])
def test_file_keeps_its_mode_and_is_private_on_the_way(tmp_path, wanted):
    path = tmp_path / "out"
    path.write_text("old")
    path.chmod(wanted)
    os.utime(path, (0, 0))
    with replacing(path) as partial:
        partial.write_text("new")
        assert mode(partial) == 0o600
    assert (path.read_text(), mode(path), path.stat().st_mtime > 0) == ("new", wanted, True)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_outputs_keep_their_modes(events, cli, tmp_path, name):
    for private in (name, "metrics"):
        (tmp_path / private).touch(0o600)
    assert cli("run", "shows", "-o", name, "--metrics", "metrics").code == 0
    assert mode(tmp_path / name) == mode(tmp_path / "metrics") == 0o600


def test_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    with replacing(tmp_path / "new") as partial:
        partial.write_text("new")
    assert mode(tmp_path / "new") == mode(tmp_path / "usual")
