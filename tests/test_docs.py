"""The examples in the docs run, each page's in order, and every link to a file leads to one."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from gridlab.files.worlds import parse_world

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
LOCAL_LINK = re.compile(r"\]\((?!https://)([^)#]*)#?([^)]*)\)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def succeeds(*arguments, folder):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
    # `check` exits with 1 for the fault that a page shows it, and with 3 if it cannot decide.
    assert done.returncode in ((0, 1, 3) if "check" in arguments else (0,)), done.stderr.decode()
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize(
    "page", [it for it in PAGES if blocks(it, "python") or blocks(it, "sh")], ids=lambda it: it.name
)
def test_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    succeeds("example.py", folder=tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        succeeds("-m", *shlex.split(line, comments=True), folder=tmp_path)


def test_world_files_in_the_docs_open():
    texts = [text for page in PAGES for text in blocks(page, "toml")]
    assert len(texts) >= 4
    for text in texts:
        assert parse_world(text).world.size > 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in LOCAL_LINK.findall(page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
            ]
