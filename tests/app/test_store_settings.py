import pytest


def test_settings_are_set_shown_and_cleared(cli):
    assert cli("settings", "time_zone=Europe/London", "analyst= Ada ").out == "time_zone=Europe/London\nanalyst=Ada\n"
    assert cli("settings", "analyst=").code == 0
    assert cli("settings").out == "time_zone=Europe/London\nanalyst=\n"


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("time_zone=Mars/Olympus", "is not a time zone"),
        ("time_zone=Europe", "is not a time zone"),
        ("colour=red", "no setting called 'colour'"),
        ("time_zone", "an equals sign"),
        ("analyst=a\nb", "printable"),
    ],
)
def test_one_bad_setting_changes_none(cli, store, word, cause):
    ran = cli("settings", "analyst=Ada", word)
    assert ran.code == 2
    assert cause in ran.err
    assert cli("settings").out == "time_zone=\nanalyst=\n"
