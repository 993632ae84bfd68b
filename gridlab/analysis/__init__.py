"""Each method's exact reference, and comparisons of many runs."""
