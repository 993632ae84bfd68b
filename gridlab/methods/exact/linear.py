"""Solves values = rewards + discounts × (moves @ values), in the way that suits the moves."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import gmres, splu

Solver = Callable[[np.ndarray], np.ndarray]  # from rewards to values

FEWEST_FOR_DENSE = 300  # nodes


def solver(moves: sparse.csr_array, discounts: np.ndarray, is_tangled: bool = False) -> Solver:
    """Making it, or calling it, raises a RuntimeError if the system is singular."""
    nodes = len(discounts)
    if nodes > FEWEST_FOR_DENSE and moves.nnz > nodes**2 / 8:
        return _dense(np.eye(nodes) - discounts[:, None] * moves.toarray())
    system = sparse.eye_array(nodes, format="csr") - sparse.diags_array(discounts) @ moves
    has_branches = moves.nnz > 1.2 * nodes
    return _iterative(system) if is_tangled and has_branches else _sparse(system)


def _sparse(system: sparse.csr_array) -> Solver:
    # With pivots on the diagonal, a value of 1e-200 comes out as accurately as a value of 1.
    return splu(system.tocsc(), diag_pivot_thresh=0, relax=1, panel_size=4).solve


def _dense(system: np.ndarray) -> Solver:
    # The largest entry of each row is on the diagonal, so the pivots of the transpose are there.
    factors, pivots, zero_pivot = lapack.dgetrf(system.T, overwrite_a=True)
    if zero_pivot:
        raise RuntimeError("singular")
    return lambda rewards: lapack.dgetrs(factors, pivots, rewards, trans=1)[0]


def _iterative(system: sparse.csr_array) -> Solver:
    """Elimination would fill the matrix of a tangled MDP, whose values spread within few steps."""
    eliminated, has_failed = cache(partial(_sparse, system)), False

    def solve(rewards: np.ndarray) -> np.ndarray:
        nonlocal has_failed
        if not has_failed:
            values, unfinished = gmres(system, rewards, rtol=1e-6, restart=40, maxiter=20)
            has_failed = bool(unfinished)
        return eliminated()(rewards) if has_failed else values

    return solve
