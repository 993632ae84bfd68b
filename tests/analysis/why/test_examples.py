import pytest

import gridlab
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.setup import Setup
from tests.references.cases import CONTROL
from tests.references.judge import Judge


@pytest.mark.parametrize("name", CONTROL)
def test_each_method_learns_the_world_that_the_docs_name_for_it(name):
    world = gridlab.load(CATALOGUE[name].example)
    judge, learned = Judge(world, Setup.of(name)), []
    for seed in range(5):
        run = gridlab.Run(world, name, seed=seed)
        run.advance()
        learned.append(judge.has_learned(run.q))
    assert learned[0] and sum(learned) >= 4
