"""States that are numbers, or lists of numbers, drawn along axes."""
