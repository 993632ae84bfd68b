"""The plots of one run and of a comparison."""
