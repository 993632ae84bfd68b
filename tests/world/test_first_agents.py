import pytest

from gridlab import Run
from gridlab.files.worlds import built_in_names, read_built_in
from gridlab.methods.setup import Setup
from tests.references.judge import Judge


@pytest.mark.parametrize("name", built_in_names())
@pytest.mark.slow
def test_a_built_in_world_opens_with_an_agent_that_learns_it(name):
    contents = read_built_in(name)
    setup = contents.setup or Setup.of("sarsa")
    judge, learned = Judge(contents.world, setup), []
    for seed in range(10):
        run = Run(contents.world, setup, seed=seed)
        run.advance()
        learned.append(judge.has_learned(run.q))
    assert learned[0]
    assert sum(learned) >= 8


def test_a_method_that_the_user_chose_outlasts_the_worlds_own():
    windy = read_built_in("windy")
    assert windy.keeping_method("sarsa") == windy
    assert windy.keeping_method("value-iteration").setup == Setup.of("value-iteration")
