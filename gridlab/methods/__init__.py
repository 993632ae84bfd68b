"""The learning rules, the exact solver, and the catalogue that declares the methods."""
