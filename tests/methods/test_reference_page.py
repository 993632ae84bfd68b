"""The method reference says what the catalogue does, and its worked example works."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.parameters import PARAMETERS

PAGE, PLANNING_PAGE = (
    (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    for name in ("methods.md", "planning.md")
)
BOTH = f"{PAGE}\n{PLANNING_PAGE}"


def section(heading):
    return BOTH.split(f"# {heading}\n\n")[1].split("\n#")[0]


def table(text):
    return [line[2:-2].split(" | ") for line in text.splitlines() if line.startswith("| ")][1:]


def keys_in(text):
    return set(re.findall(r"`(\w+)`", text)) & set(PARAMETERS)


def shown(default):
    return f"{default:g}" if isinstance(default, float) else str(default).lower()


def test_the_table_of_parameters_is_the_catalogues():
    assert [row[:3] for row in table(section("Parameters"))] == [
        [f"`{key}`", shown(it.default), it.allowed] for key, it in PARAMETERS.items()
    ]


def test_the_page_has_a_section_for_each_method_and_no_other():
    assert re.findall(r"^### `(.*)`", BOTH, re.MULTILINE) == list(CATALOGUE)
    assert f"has {len(CATALOGUE)} tabular methods" in PAGE


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_methods_section_agrees_with_its_entry(name):
    method, text = CATALOGUE[name], section(f"`{name}`")
    book, own, limit, example = {row[0]: row[1:] for row in table(section("Overview"))}[f"`{name}`"]
    usual = keys_in(section(method.kind.title()).split("\n\n")[0])
    assert (book, example) == (method.section, f"`{method.example}`")
    assert keys_in(own) == set(method.parameters) - usual
    lacks_some = name in ("monte-carlo-es", "monte-carlo-off-policy")  # as their sections say
    assert usual.issubset(method.parameters) != lacks_some

    best = "q\\*" if method.learns_q else "v\\*"
    limits = {"optimal": best, "behaviour": "ε-greedy q", "given": "vπ"}
    assert (
        limit
        == {
            "always": limits[method.learns],
            "deterministic": f"{limits[method.learns]}, without chance",
            "unknown": "no known limit",
        }[method.converges]
    )
    for key, changes in method.adjusted.items():
        if "default" in changes and method.kind != "planning":
            assert f"Its default `{key}` is {shown(changes['default'])}" in text


@pytest.mark.slow
def test_the_worked_example_adds_a_method_that_learns_and_explains_itself(tmp_path):
    *blocks, last_line = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)).splitlines()
    checks = """
from gridlab.engine.stages import StepStages
from gridlab.engine.wording import explain

print(explain(run.snapshot(), StepStages(run.notes()).whole).rows[-1].expression)
run.advance(episodes=3000)
print(round(run.values[36], 2))
"""
    script = tmp_path / "example.py"
    script.write_text("\n".join([*blocks, checks, last_line]), encoding="utf-8")
    child = subprocess.run(
        [sys.executable, "-X", "utf8", script], capture_output=True, encoding="utf-8"
    )
    assert (child.returncode, child.stderr) == (0, "")
    assert child.stdout.splitlines()[1:] == ["-5.0", "«0» + 0.05 × (−100)", "-13.0"]
