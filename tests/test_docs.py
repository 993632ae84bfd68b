"""The examples in the docs run, each page's in order, and every link to a file leads to one."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from gridlab.files.worlds import parse_world

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
LOCAL_LINK = re.compile(r"\]\((?!https://)([^)#]*)#?([^)]*)\)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def succeeds(*arguments, folder, status=0):
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
    assert done.returncode == status, (arguments, done.stdout.decode(), done.stderr.decode())
    assert b"Traceback" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [it for it in PAGES if blocks(it, "python") or blocks(it, "sh")], ids=lambda it: it.name
)
def test_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    succeeds("example.py", folder=tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        # A page gives a verdict other than right in a comment, as in "# wrong: …".
        verdict = re.search(r"# (wrong|undecided)", line, re.IGNORECASE)
        status = {"wrong": 1, "undecided": 3}[verdict[1].lower()] if verdict else 0
        succeeds("-m", *shlex.split(line, comments=True), folder=tmp_path, status=status)


def test_the_top_level_has_what_the_design_names():
    names = {"pyproject.toml", "README.md", "gridlab", "resources", "tests"}
    assert names <= {path.name for path in ROOT.iterdir()}


def test_the_readme_gives_a_git_url_in_a_form_that_pip_takes():
    (text,) = re.findall(
        r'"([^"]*git\+URL[^"]*)"', (ROOT / "README.md").read_text(encoding="utf-8")
    )
    requirement = Requirement(text.replace("URL", "file:///gridlab"))
    assert (requirement.extras, requirement.url) == ({"gym"}, "git+file:///gridlab")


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
