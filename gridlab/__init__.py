"""A desktop laboratory for tabular reinforcement learning."""
