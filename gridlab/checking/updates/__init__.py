"""One engine for one-step, n-step and Monte Carlo updates, from step logs and scripts alike."""
