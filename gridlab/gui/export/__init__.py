"""The dialog that previews a figure, lets it be shaped, and saves it."""
