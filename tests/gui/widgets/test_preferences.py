from pathlib import Path

import pytest
from PySide6.QtCore import QByteArray, QSettings

from gridlab.gui.widgets import preferences


def everything():
    return (
        preferences.recent_files(),
        preferences.last_folder(),
        preferences.theme(),
        preferences.language(),
        preferences.geometry(),
    )


def test_what_is_set_is_read_back_from_the_file(tmp_path, monkeypatch):
    paths = [tmp_path / f"@世界, {number}.toml" for number in range(12)]
    for path in [*paths, paths[5]]:
        preferences.add_recent_file(path)
    preferences.set_last_folder(tmp_path)
    preferences.set_theme("dark")
    preferences.set_language("zh_CN")
    preferences.set_geometry(QByteArray(b"\0\xff"))
    preferences.settings_path().rename(tmp_path / "settings.ini")  # away from Qt's cache
    monkeypatch.setenv("GRIDLAB_HOME", str(tmp_path))
    recent = [paths[number] for number in (5, 11, 10, 9, 8, 7, 6, 4, 3, 2)]
    assert everything() == (recent, tmp_path, "dark", "zh_CN", QByteArray(b"\0\xff"))


@pytest.mark.parametrize(
    "value", [b"", b"\xff\0[", b"x, y", b"@Invalid()", b"@Size(1 2)", b"@Variant(\\0\\0\\0\\x7f)"]
)
def test_damaged_values_read_as_defaults(value):
    keys = (b"recent_files", b"last_folder", b"theme", b"language")
    preferences.settings_path().write_bytes(b"".join(key + b"=" + value + b"\n" for key in keys))
    assert everything() == ([], Path.home(), "system", "system", QByteArray())


def test_a_python_object_in_the_file_reads_as_the_default(tmp_path):
    settings = QSettings(str(tmp_path / "made.ini"), QSettings.Format.IniFormat)
    settings.setValue("theme", Path("dark.qss"))
    settings.sync()
    preferences.settings_path().write_bytes((tmp_path / "made.ini").read_bytes())
    assert preferences.theme() == "system"
