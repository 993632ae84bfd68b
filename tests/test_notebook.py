import base64
import io
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

NOTEBOOK = Path(__file__).parents[1] / "docs" / "cliff.ipynb"


@pytest.mark.slow
def test_the_example_notebook_shows_its_figures_with_no_display(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # so that the kernel is this very Python
        monkeypatch.setenv(name, str(tmp_path / "jupyter"))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.data for output in outputs if output.output_type == "execute_result"]
    assert ["image/png" in data for data in shown] == [True, True, False, True, True]
    assert all(len(data["text/plain"]) < 100 for data in shown)
    assert "Sarsa" in shown[2]["text/plain"] and "500 episodes" in shown[2]["text/plain"]
    for data in shown[:2] + shown[3:]:
        picture = Image.open(io.BytesIO(base64.b64decode(data["image/png"])))
        assert picture.width > 1000 and picture.getcolors(20) is None  # it has more colours
    assert (tmp_path / "cliff.pdf").read_bytes().startswith(b"%PDF")
