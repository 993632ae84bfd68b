"""A rule of the user's own is the one that runs, however it was last changed."""

from importlib import import_module, reload

import pytest

from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.kernel.compiling import cache_root

MODULE = """
from dataclasses import replace

from gridlab import Run, World
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.loop import learning_loop

SHIFT = 0.0

@rule
def helper(R):
    return R + SHIFT

@rule
def mine(agent, S, A, R, S_next):
    agent.Q[S, A] = {factor} * helper(R)

def learned():
    run = Run(World.of("S.G"), "mine")
    run.drive("right")
    return run.q.min()

CATALOGUE["mine"] = replace(CATALOGUE["q-learning"], name="mine", kernel=learning_loop(mine))
"""


@pytest.mark.slow
def test_a_rule_or_what_it_reads_is_changed(tmp_path, monkeypatch):
    monkeypatch.setitem(CATALOGUE, "mine", None)
    monkeypatch.syspath_prepend(tmp_path)
    source = tmp_path / "my_rule.py"
    source.write_text(MODULE.format(factor=2), encoding="utf-8")
    module = import_module("my_rule")
    assert module.learned() == -2

    source.write_text(MODULE.format(factor=30), encoding="utf-8")
    assert reload(module).learned() == -30
    # As in a notebook, where only one cell is run again.
    exec("SHIFT = -1.0", vars(module))
    assert module.learned() == -60
    exec("@rule\ndef helper(R):\n    return 5 * R", vars(module))
    assert module.learned() == -150

    # And nothing is left from which the next program could get the old rule.
    assert not list(cache_root().rglob("*kernel_mine*"))
