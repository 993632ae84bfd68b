"""Whether a run has learned (outcome, pair), why not (causes), and what would help (remedies)."""
