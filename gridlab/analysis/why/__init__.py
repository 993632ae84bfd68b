"""Whether a run has learned (outcome), why not (causes), and what would help (remedies)."""
