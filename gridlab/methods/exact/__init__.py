"""The exact answer. Importing this package does not load scipy; solving does."""

from gridlab.methods.exact.cancelling import Cancelled
from gridlab.methods.exact.solution import Solution, policy_table, solve

__all__ = ["Cancelled", "Solution", "policy_table", "solve"]
