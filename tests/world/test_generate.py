from itertools import product

import numpy as np
import pytest
from scipy.ndimage import label

from gridlab.errors import InputError
from gridlab.world.grid.generate import maze, random_world

SIZES = [*list(product(range(1, 8), repeat=2))[1:], (1, 256), (256, 256)]


def open_cells(world):
    return world.mask(".SG").reshape(world.shape)


def test_a_maze_is_a_tree_with_one_start_and_one_goal():
    for seed, size in enumerate(SIZES):
        world = maze(*size, seed)
        cells = open_cells(world)
        doors = (cells[1:] & cells[:-1]).sum() + (cells[:, 1:] & cells[:, :-1]).sum()
        assert (world.shape, label(cells)[1], doors) == (size, 1, cells.sum() - 1)
        assert world.mask("S").sum() == world.mask("G").sum() == 1


def test_an_even_maze_has_corridors_along_its_far_edges_and_no_comb():
    for seed in range(5):
        cells = open_cells(maze(30, 40, seed))
        assert min(cells[-1].mean(), cells[:, -1].mean()) > 0.7  # a comb is half wall


@pytest.mark.parametrize("shares", [{}, {"walls": 0.5, "cliffs": 0.3, "holes": 0.2}])
def test_a_random_world_has_a_safe_route(shares):
    for seed, size in enumerate(SIZES):
        world = random_world(*size, seed, **shares)
        regions = label(open_cells(world))[0].ravel()
        assert regions[world.mask("S")].item() == regions[world.mask("G")].item()


def test_shares():
    world = random_world(100, 100, 0, walls=0.3, cliffs=0.1, holes=0.05)
    shares = [np.mean(world.mask(symbol)) for symbol in "#CH"]
    assert shares == pytest.approx([0.3, 0.1, 0.05], abs=0.02)


@pytest.mark.parametrize("generate", [maze, random_world])
def test_a_seed_gives_one_world(generate):
    assert generate(9, 9, 1) == generate(9, 9, 1)
    assert generate(9, 9, 1).map != generate(9, 9, 2).map


@pytest.mark.parametrize(
    "arguments", [(1, 1, 0), (0, 5, 0), (257, 2, 0), (5, 5, 0, 0.8, 0.3), (5, 5, 0, -0.1)]
)
def test_refusals(arguments):
    with pytest.raises(InputError):
        random_world(*arguments)
